//! Packs a rule set for a replay or a message, and loads it again.

use alloc::{format, string::String, vec::Vec};

use super::{
    LoadError, Rules,
    compile::Unregistered,
    defs::Names,
    document::{self, Value},
};
use crate::{
    action::{Handover, Patch},
    expr::Function,
};

/// The file in which a server's patch has its texts.
const TEXTS: &str = "ui";

impl Patch {
    /// What these rules do, and nothing else that their files hold.
    ///
    /// It declares each function that they call. A stand-in is left out unless it serves, so nobody who
    /// loads the rules of a real match can have one.
    #[doc(hidden)]
    pub fn of(rules: &Rules) -> Self {
        let (stood_in, real): (Vec<_>, Vec<_>) =
            rules.called().partition(|it| it.serving().is_some());
        let mut document = rules.document();
        for field in document.fields.iter_mut().filter(|field| field.key.name == "function") {
            if let Value::Map(_, declared) = &mut field.node.value {
                declared.retain(|each| is_among(&stood_in, &each.name));
            }
        }
        let mut text = document::write(&document, rules.sources());
        text.extend(real.iter().copied().map(declaration));
        Self {
            fingerprint: rules.fingerprint(),
            functions: real.iter().map(|it| it.name.clone()).collect(),
            files: [("rules.toml".into(), text.into())].into(),
            handover: Handover::default(),
        }
    }

    /// As [`of`](Self::of), for a reload of the world that `snapshot` holds.
    pub(crate) fn of_reload(rules: &Rules, snapshot: Vec<u8>) -> Self {
        let patch = Self::of(rules);
        let (functions, snapshot) = match patch.functions[..] {
            [] => (Vec::new(), None),
            _ => (rules.called().cloned().collect(), Some(snapshot)),
        };
        Self { handover: Handover::new(functions, snapshot, rules.packed_texts()), ..patch }
    }

    /// As [`of`](Self::of), with any texts, which a server's clients must show.
    pub(crate) fn for_clients(rules: &Rules) -> Self {
        let (mut patch, texts) = (Self::of(rules), rules.packed_texts());
        patch.files.extend((!texts.is_empty()).then(|| (TEXTS.into(), texts)));
        patch
    }

    /// The fingerprint of the rules.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The game's functions that it calls, and that the game did not give to `earlier`.
    #[doc(hidden)]
    pub fn missing_functions(&self, earlier: Option<&Rules>) -> impl Iterator<Item = &str> {
        let given = earlier.iter().flat_map(|rules| &rules.defs().library.functions);
        let given: Vec<_> = given.filter(|it| it.is_the_games()).collect();
        self.functions.iter().map(String::as_str).filter(move |name| !is_among(&given, name))
    }

    /// Loads it, with the functions that the game gave to `earlier`, and with their texts if it has none.
    #[doc(hidden)]
    pub fn load(&self, earlier: Option<&Rules>) -> Result<Rules, LoadError> {
        self.load_with(
            earlier.map(Rules::registered).unwrap_or_default(),
            earlier,
            Unregistered::Refuse,
        )
    }

    /// As [`load`](Self::load), but a function that `earlier` lacks, or has in another version, is left
    /// without a body.
    #[doc(hidden)]
    pub fn load_without_functions(&self, earlier: Option<&Rules>) -> Result<Rules, LoadError> {
        self.load_with(
            earlier.map(Rules::registered).unwrap_or_default(),
            earlier,
            Unregistered::Allow,
        )
    }

    /// For a recorder: the rules of a reload in this process that calls the game's functions, with
    /// those functions, and a snapshot of the world that took them.
    #[doc(hidden)]
    pub fn handover(&self) -> Option<(Rules, &[u8])> {
        let (functions, snapshot) = self.handover.get()?;
        Some((self.load_with(functions.to_vec(), None, Unregistered::Allow).ok()?, snapshot))
    }

    fn load_with(
        &self,
        functions: Vec<Function>,
        earlier: Option<&Rules>,
        unregistered: Unregistered,
    ) -> Result<Rules, LoadError> {
        // Only replays of behaviour 1 hold tables, and the fingerprint gives the real number.
        let mut builder = Rules::builder().behaviour(1);
        builder.fingerprint = Some(self.fingerprint);
        (builder.functions, builder.unregistered) = (functions, unregistered);
        let (sent, files): (Vec<_>, Vec<_>) = self.files.iter().partition(|it| it.0 == TEXTS);
        let own = self.handover.texts().or(sent.first().map(|it| &it.1[..]));
        builder.texts = own.map(Into::into).or_else(|| earlier.map(Rules::packed_texts));
        files.into_iter().fold(builder, |all, (name, bytes)| all.file(name, bytes)).build()
    }
}

/// Whether one of these functions, which are by name, has this name.
fn is_among(functions: &[&Function], name: &str) -> bool {
    functions.binary_search_by(|it| Names::compare(&it.name, name)).is_ok()
}

fn declaration(Function { name, version, arguments, .. }: &Function) -> String {
    let names: Vec<_> = (0..*arguments).map(|place| format!("\"x{place}\"")).collect();
    format!("function.\"{name}\"={{args=[{}],version={version}}}\n", names.join(","))
}
