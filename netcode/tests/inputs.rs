//! An input arrives as it was given, or the match halts and says why.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tickwright::{Rules, World};
use tickwright_ggrs::{Game, Halt, Session};

#[derive(Serialize)]
struct Takes<I>(PhantomData<I>);

impl<I> Clone for Takes<I> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<I: Serialize + DeserializeOwned + Default> Game for Takes<I> {
    type Input = I;

    fn tick(&mut self, _: &mut World, _: &[Option<I>]) {}
}

fn session<I>(players: &[usize], me: usize) -> Session<Takes<I>>
where
    I: Serialize + DeserializeOwned + Default,
{
    let world = World::new(&Rules::parse("").unwrap());
    Session::builder(world, Takes(PhantomData)).play(players, me).unwrap()
}

/// What the halt says, if there is one.
fn complaint<I: Serialize + DeserializeOwned + Default + Clone>(input: I) -> Option<String> {
    let mut session = session(&[0], 0);
    let halt = (0..10).find_map(|_| session.advance(|_, _, _| input.clone()).err())?;
    assert!(matches!(halt, Halt::UnreadableInput { player: 0, .. }), "{halt:?}");
    assert_eq!(session.confirmed_tick(), 0);
    Some(halt.to_string())
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged {
    #[default]
    Stand,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Sparse {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    aim: Option<u8>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Unread(u8, #[serde(skip_deserializing)] u8);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Flat {
    #[serde(flatten)]
    inner: Sparse,
}

#[test]
fn an_input_that_postcard_cannot_carry_halts_the_match() {
    let cases = [
        (complaint(Tagged::Stand), "a format that describes itself"),
        (complaint(Sparse { aim: None }), "fewer bytes"),
        (complaint(Unread(1, 2)), "more bytes"),
        (complaint(Flat::default()), "cannot write it"),
    ];
    for (complaint, cause) in cases {
        assert!(complaint.as_ref().is_some_and(|it| it.contains(cause)), "{complaint:?}");
    }
    assert_eq!((complaint(Sparse { aim: Some(1) }), complaint(())), (None, None));
}

#[test]
fn another_machines_input_of_another_type_halts_the_match() {
    let (mut narrow, mut wide) = (session::<u8>(&[0, 1], 0), session::<[u8; 2]>(&[0, 1], 1));
    let halt = (0..20).find_map(|_| {
        _ = wide.advance(|_, _, _| [1, 2]);
        wide.packets().iter().for_each(|(_, packet)| _ = narrow.receive(1, packet));
        let result = narrow.advance(|_, _, _| 1);
        narrow.packets().iter().for_each(|(_, packet)| _ = wide.receive(0, packet));
        result.err()
    });
    assert!(matches!(halt, Some(Halt::UnreadableInput { player: 1, .. })), "{halt:?}");
}
