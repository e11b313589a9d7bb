//! `ggrs::Message` with its fields in the open.
//!
//! GGRS keeps them private, so these types have the same shape and convert through postcard's bytes.
//! The test below pins those bytes, and the manifest pins the release.

use serde::{Deserialize, Serialize};

use crate::packet::to_bytes;

/// GGRS takes any number but 0 for a sender's mark, as long as it stays the same.
const MAGIC: u16 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        /// For each player: whether they are disconnected, and their last frame.
        statuses: Vec<(bool, ggrs::Frame)>,
        disconnect: bool,
        start: ggrs::Frame,
        ack: ggrs::Frame,
        bytes: Vec<u8>,
    },
    InputAck(ggrs::Frame),
    QualityReport(i16, u128),
    QualityReply(u128),
    ChecksumReport(u128, ggrs::Frame),
    KeepAlive,
}

impl Body {
    pub fn of(message: &ggrs::Message) -> Option<Self> {
        postcard::from_bytes::<(u16, Self)>(&to_bytes(message)).ok().map(|(_, body)| body)
    }

    pub fn to_message(&self) -> Option<ggrs::Message> {
        postcard::from_bytes(&to_bytes(&(MAGIC, self))).ok()
    }
}

/// One frame of so many zeros, as GGRS's compression may write it: one literal run, which holds the
/// frame's length and then its bytes.
pub(super) fn blank_frame(width: usize) -> Vec<u8> {
    let length = (width as u16).to_le_bytes();
    [&to_bytes(&((length.len() + width) << 1))[..], &length, &vec![0; width]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_of_a_ggrs_message_are_pinned() {
        let (statuses, bytes) = (vec![(false, 3)], vec![0xab, 0xcd]);
        let cases: [(Body, &[u8], &str); 8] = [
            (Body::SyncRequest(300), &[1, 0, 172, 2], "SyncRequest { random_request: 300 }"),
            (Body::SyncReply(300), &[1, 1, 172, 2], "SyncReply { random_reply: 300 }"),
            (
                Body::Input { statuses, disconnect: true, start: 4, ack: -1, bytes },
                &[1, 2, 1, 0, 6, 1, 8, 1, 2, 0xab, 0xcd],
                "Input { peer_connect_status: [ConnectionStatus { disconnected: false, last_frame: \
                 3 }], disconnect_requested: true, start_frame: 4, ack_frame: -1, bytes: 0xabcd }",
            ),
            (Body::InputAck(5), &[1, 3, 10], "InputAck { ack_frame: 5 }"),
            (Body::QualityReport(-2, 7), &[1, 4, 3, 7], "{ frame_advantage: -2, ping: 7 }"),
            (Body::QualityReply(7), &[1, 5, 7], "QualityReply { pong: 7 }"),
            (Body::ChecksumReport(9, 2), &[1, 6, 9, 4], "ChecksumReport { checksum: 9, frame: 2 }"),
            (Body::KeepAlive, &[1, 7], "{ magic: 1 }, body: KeepAlive"),
        ];
        for (body, bytes, meaning) in cases {
            let message = body.to_message().unwrap();
            assert_eq!(to_bytes(&message), bytes);
            assert!(format!("{message:?}").contains(meaning), "{message:?}");
            assert_eq!(Body::of(&message), Some(body));
        }
    }
}
