//! A client's requests: making them, predicting them and sending them.

use alloc::vec::Vec;

use super::{
    Client, Rejection,
    wire::{self, Asked, Asking},
};
use crate::{
    command::{Action, Command},
    feed::Key,
};

#[derive(Debug)]
pub(super) struct Undecided {
    pub key: Key,
    pub tick: u64,
    /// A request that is undecided, or was rejected.
    pub parent: Option<Key>,
    pub bytes: Vec<u8>,
    /// None if it is not to be predicted.
    prediction: Option<Command>,
    /// Whether the last simulation expects the server to reject it.
    will_be_rejected: bool,
}

/// A run of predictions in which each depends on the one before. Once one fails, so do the rest.
#[derive(Debug)]
pub struct Window<'a> {
    client: &'a mut Client,
    last: Result<Option<Key>, Rejection>,
}

impl Window<'_> {
    /// As [`Client::predict_after`] the window's last prediction.
    ///
    /// # Errors
    ///
    /// As [`Client::predict_after`].
    pub fn predict(&mut self, command: Command) -> Result<Key, Rejection> {
        let key = self.last.and_then(|parent| self.client.ask(command, parent, true));
        self.last = key.map(Some).map_err(|_| Rejection::Parent);
        key
    }
}

impl Client {
    /// Runs a command at once, and asks the server to run it at the same tick. Each action that needs a
    /// roll or something hidden is left to the server, which may be the command itself.
    ///
    /// # Errors
    ///
    /// The predicted world refuses it, or it is past a limit. It then changes nothing, gets no key and
    /// is not sent.
    pub fn predict(&mut self, command: Command) -> Result<Key, Rejection> {
        self.ask(command, None, true)
    }

    /// As [`predict`](Self::predict), for a command that must be rejected if `parent` is. The parent is
    /// undecided, or among the last [`undecided`](super::ServerLimits::undecided) that were accepted.
    ///
    /// # Errors
    ///
    /// As [`predict`](Self::predict), or the parent is rejected or expected to be.
    pub fn predict_after(&mut self, parent: Key, command: Command) -> Result<Key, Rejection> {
        self.ask(command, Some(parent), true)
    }

    /// Opens a window, for predictions that depend on one another.
    pub fn window(&mut self) -> Window<'_> {
        Window { client: self, last: Ok(None) }
    }

    /// Asks the server to run a command, without predicting it.
    ///
    /// # Errors
    ///
    /// It has a name that the rules lack, or is past a limit.
    pub fn request(&mut self, command: Command) -> Result<Key, Rejection> {
        self.ask(command, None, false)
    }

    /// What to send the server now, if anything. Send it every tick: it repeats all that is undecided,
    /// so it may travel unreliably.
    pub fn message(&self) -> Option<Vec<u8>> {
        let requests = self.undecided.iter();
        let requests =
            requests.map(|it| Asked { tick: it.tick, parent: it.parent, command: &it.bytes });
        let asking = Asking {
            decided: self.decided.decided,
            requests: requests.collect(),
            lost_at: self.confirmed.is_none().then_some(self.heard),
            ping: self.clock.ping(),
        };
        let has_news = asking.lost_at.or(asking.ping).is_some() || !asking.requests.is_empty();
        has_news.then(|| wire::encode(&asking))
    }

    fn ask(
        &mut self,
        command: Command,
        parent: Option<Key>,
        predicted: bool,
    ) -> Result<Key, Rejection> {
        if self.undecided.len() >= usize::from(self.limits.undecided) {
            return Err(Rejection::TooMany);
        }
        let parent = parent.filter(|&parent| !self.decided.is_accepted(parent));
        if !self.expects(parent) {
            return Err(Rejection::Parent);
        }
        let bytes = command.resolve(self.world.rules())?.to_bytes();
        let prediction = Some(self.limits.admit(&bytes)?)
            .filter(|it| predicted && !matches!(it.action, Action::Import { .. }));
        let key = Key(self.decided.decided + self.undecided.len() as u64 + 1);
        if let Some(command) = prediction.clone() {
            let place = self.world.open_frame().commands().len();
            let before = self.world.checkpoint();
            // A refusal may have run a hook, which the server's world will not.
            self.world.run(command).inspect_err(|_| _ = self.world.rewind(&before))?;
            self.open_keys.push((place, key));
        }
        let tick = self.world.tick() + 1;
        self.undecided.push_back(Undecided {
            key,
            tick,
            parent,
            bytes,
            prediction,
            will_be_rejected: false,
        });
        Ok(key)
    }

    /// Whether a request with this parent may yet be accepted.
    fn expects(&self, parent: Option<Key>) -> bool {
        parent.is_none_or(|parent| {
            self.undecided.iter().any(|it| it.key == parent && !it.will_be_rejected)
        })
    }

    /// Does with an undecided request what the server would, were this its world.
    pub(super) fn predict_again(&mut self, place: usize) {
        let orphaned = !self.expects(self.undecided[place].parent);
        let request = &mut self.undecided[place];
        request.will_be_rejected = orphaned;
        if let Some(command) = request.prediction.clone().filter(|_| !orphaned) {
            self.open_keys.push((self.world.open_frame().commands().len(), request.key));
            request.will_be_rejected = self.world.run(command).is_err();
        }
    }
}
