//! Lists the definitions, and compiles the expressions in their texts.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::ops::Range;

use super::{
    Blank, Definition,
    namespace::{ROLLS, TextNamespace},
    supposed::{AtHand, Gap, Reader, Supposed},
    template::{Piece, pieces},
    written::{Text, Written, index},
};
use crate::{
    expr::parse::parse,
    id::{Entity, TagId},
    place::Place,
    rules::{
        Source,
        compile::{Around, Folded, Linker, Namespace, fold},
        document::{Keyed, Table, UiTable, Value, commas_in_calls},
    },
};

/// Where texts come from.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// The rules' own files, with the tables that were taken from them.
    Files(&'a [Source], &'a [UiTable]),
    /// Other rules, which they need not fit. The report is then nobody's to read.
    Packed,
}

/// The rest of the rules have been compiled without an error.
pub(crate) fn definitions(
    document: &Table,
    mut written: Written,
    origin: Origin,
    link: Linker,
) -> Vec<Definition> {
    let mut all = Vec::new();
    let mut add = |kind, name: &str| {
        all.push(Definition { kind, name: name.into(), texts: Vec::new(), blanks: Vec::new() });
    };
    for field in &document.fields {
        if let Value::Map(_, entries) = &field.node.value {
            entries.iter().for_each(|entry| add(field.key.name, &entry.name));
        }
    }
    // A tag's table that held nothing else is no longer in the document.
    let tags = written.keys().filter(|it| it.0 == "tag");
    tags.filter_map(|it| link.defs.names.find::<TagId>(&it.1))
        .for_each(|it| add("tag", link.name(it)));
    all.sort_by(|a, b| a.compare(b.kind, &b.name));
    all.dedup_by(|a, b| a.compare(b.kind, &b.name).is_eq());
    if let Origin::Files(_, tables) = origin {
        let tags = tables.iter().filter(|it| it.kind == "tag");
        tags.for_each(|it| _ = link.find::<TagId>(&it.name, it.at));
    }
    if written.is_empty() {
        return all;
    }
    let Some(effects) = fold(document.map("effect"), link) else { return all };
    let compiler = TextCompiler { link, document, effects: &effects, origin };
    for definition in &mut all {
        if let Some(texts) = written.remove(&index(definition.kind, &definition.name)) {
            definition.blanks = compiler.blanks(definition, &texts);
            definition.texts = texts.into_iter().map(|it| (it.key, it.text)).collect();
        }
    }
    all
}

struct TextCompiler<'a> {
    link: Linker<'a>,
    document: &'a Table,
    effects: &'a [Folded<'a>],
    origin: Origin<'a>,
}

impl TextCompiler<'_> {
    /// Without a world every number is unknown, and only the graver gaps show.
    fn reader(&self) -> Reader<'_> {
        Reader { defs: self.link.defs, evaluate: &|_, _, _| None }
    }

    fn blanks(&self, Definition { kind, name, .. }: &Definition, texts: &[Text]) -> Vec<Blank> {
        let (report, at_hand) = (self.link.report, AtHand::named(self.link.defs, kind, name));
        let supposed =
            Supposed::new(at_hand, Entity::NOBODY, Entity::NOBODY).started(self.reader());
        let mut blanks = BTreeMap::<String, Blank>::new();
        for text in texts {
            let (errors, locate) = (report.error_count(), self.locator(text));
            for piece in pieces(&text.text) {
                match piece {
                    Piece::Plain(_) => {}
                    Piece::Faulty(span, message) => report.error(locate(span), message),
                    Piece::Blank(Range { start, end }, _) => {
                        let written = &text.text[start..end];
                        let locate = |it: Range<usize>| locate(start + it.start..start + it.end);
                        let compile = || self.blank(written, &supposed, &locate);
                        blanks.entry(written.to_ascii_lowercase()).or_insert_with(compile);
                    }
                }
            }
            if let Some(extends) = text.inherited.filter(|_| report.error_count() > errors) {
                let key = &text.key;
                report
                    .error(extends, format!("`{name}` inherits a `ui.{key}` that does not fit it"));
            }
        }
        blanks.into_values().collect()
    }

    /// Says where some bytes of a text are in their file. Of a string with escapes, it marks all.
    fn locator(&self, Text { text, at, .. }: &Text) -> impl Fn(Range<usize>) -> Place + use<> {
        let (at, start) = match self.origin {
            Origin::Files(sources, _) => {
                let written = sources[at.file as usize].text.get(at.span());
                (*at, written.and_then(|it| it.find(text.as_str())).map(|it| at.span().start + it))
            }
            Origin::Packed => (*at, None),
        };
        move |span| {
            start.map_or(at, |it| Place::new(at.file as usize, it + span.start..it + span.end))
        }
    }

    fn blank(
        &self,
        written: &str,
        supposed: &Supposed,
        locate: &dyn Fn(Range<usize>) -> Place,
    ) -> Blank {
        let &Self { link, document, effects, origin: _ } = self;
        let (report, errors) = (link.report, link.report.error_count());
        let (at_hand, figures) = (supposed.at_hand, Default::default());
        let namespace = TextNamespace { link, document, effects, at_hand, figures };
        let syntax = parse(written, locate).map_err(|error| {
            report
                .error(error.at, format!("{}; for a brace itself, write it twice", error.message));
        });
        let value = syntax.ok().map(|syntax| {
            commas_in_calls(written).into_iter().for_each(|it| report.error(locate(it.0), it.1));
            namespace.site(Around::default()).compile(&syntax)
        });
        let value = value.filter(|_| report.error_count() == errors);
        let blank = Blank { written: written.into(), value, figures: namespace.figures.take() };
        let message = match blank.value(supposed, self.reader()) {
            Ok(_) | Err(Gap::Unknown) => return blank,
            Err(Gap::Rolls) => ROLLS,
            Err(Gap::Late) => {
                "this reads a message, `targets` or a list around it, which a text lacks"
            }
            Err(Gap::Endless) => "this duration is infinite, so there is no number to show",
        };
        report.error(locate(0..written.len()), message);
        blank
    }
}
