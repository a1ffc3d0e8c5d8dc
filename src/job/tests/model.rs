//! Three shards are counted into a folder, on three cards, with up to three faults at once. Then each
//! command is run again until there is a total. At no time may a total hold an error that was in doubt.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tempfile::TempDir;

use super::cards::{Card, FIRST_ERROR, Truth};
use crate::board::{Board, Square};
use crate::checkpoint::{Checkpoints, LARGEST_FILE_IN_TESTS, Notice, Shard};
use crate::error::Error;

const SHARDS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    WrongCard,
    SlippingCard,
    LostCard,
    Kill,
    FullDisk,
    Damage,
    Drop,
}

const FAULTS: [Fault; 9] = {
    use Fault::*;
    [WrongCard, SlippingCard, SlippingCard, SlippingCard, LostCard, Kill, FullDisk, Damage, Drop]
};

struct Model {
    truth: Arc<Truth>,
    folder: TempDir,
    random: Pcg64,
    /// The cards that a process has told the user of, and the errors that a line has differed from.
    doubted_cards: BTreeSet<usize>,
    contradicted: u128,
    story: Vec<String>,
}

impl Model {
    fn files(&self) -> Vec<PathBuf> {
        Checkpoints::files_in(self.folder.path()).unwrap()
    }

    /// One process. It gives whether its shard is done.
    fn count(&mut self, index: u32, faults: &[Fault]) -> bool {
        let first = self.random.random_range(0..3);
        let mut cards = [first, (first + 1) % 3].map(|number| Card { number, ..Card::default() });
        let mut after = |fault: Fault, most: usize| {
            faults.contains(&fault).then(|| self.random.random_range(0..most))
        };
        cards[0].wrong_after = after(Fault::WrongCard, 12);
        cards[0].slips_every = after(Fault::SlippingCard, 8).map(|units| units + 3);
        cards[0].lost_after = after(Fault::LostCard, 20);
        LARGEST_FILE_IN_TESTS
            .set(after(Fault::FullDisk, 3000).map_or(u64::MAX, |bytes| 1000 + bytes as u64));
        let (cards, before, mut is_set_aside) =
            (&cards[..self.random.random_range(1..=2)], self.files(), false);
        let outcome = (self.truth.counter(cards).checkpoint(self.folder.path()))
            .on_notice(|notice| is_set_aside |= matches!(notice, Notice::SetAside { .. }))
            .run_shard(Shard::new(index, SHARDS).unwrap());
        LARGEST_FILE_IN_TESTS.set(u64::MAX);
        // The user has been told, and has moved it away.
        let doubted = fs::read_dir(self.folder.path()).unwrap().map(|it| it.unwrap().path());
        doubted
            .filter(|it| it.extension().unwrap() == "doubted")
            .for_each(|it| fs::remove_file(it).unwrap());
        self.story.push(format!(
            "shard {index}, {faults:?}, {cards:?}: {:?}",
            outcome.as_ref().map(drop)
        ));

        let new = self.files().into_iter().find(|file| !before.contains(file));
        if let Some(file) = new.filter(|_| faults.contains(&Fault::Kill)) {
            let bytes = fs::read(&file).unwrap();
            fs::write(&file, &bytes[..self.random.random_range(0..bytes.len())]).unwrap();
        } else if let Err(Error::DeviceDiffers { device, .. } | Error::SelfTest { device }) =
            &outcome
        {
            self.doubted_cards.extend(device[7..8].parse::<usize>().ok().filter(|_| !is_set_aside));
        }
        self.look_for_differences();
        outcome.is_ok()
    }

    /// By the lines alone.
    fn look_for_differences(&mut self) {
        let mut subtotals: BTreeMap<String, BTreeSet<u128>> = BTreeMap::new();
        for text in self.files().iter().map(|file| fs::read_to_string(file).unwrap()) {
            let job = text
                .find("n=")
                .zip(text.find(" shard="))
                .map_or("", |(start, end)| &text[start..end]);
            for (record, checksum) in text.lines().filter_map(|line| line.rsplit_once(' ')) {
                if let ["unit", unit, subtotal, ..] = Vec::from_iter(record.split(' '))[..]
                    && checksum
                        == format!("{:08x}", crc32fast::hash(format!("{job} {record}").as_bytes()))
                {
                    subtotals.entry(unit.to_owned()).or_default().insert(subtotal.parse().unwrap());
                }
            }
        }
        let differing = subtotals.values().filter(|all| all.len() > 1).flatten();
        self.contradicted |=
            differing.fold(0, |errors, subtotal| errors | (subtotal & !(FIRST_ERROR - 1)));
    }

    /// It prefers the lines that tell of an error.
    fn damage_a_line(&mut self) {
        let Some(file) = self.files().choose(&mut self.random).cloned() else { return };
        let mut lines =
            Vec::from_iter(fs::read_to_string(&file).unwrap().lines().map(str::to_owned));
        let wrong = Vec::from_iter(
            self.truth.errors.lock().unwrap().iter().map(|it| format!("unit {} ", it.unit)),
        );
        let is_telling = |&at: &usize| {
            !lines[at].starts_with("unit ") || wrong.iter().any(|it| lines[at].starts_with(it))
        };
        let Some(&at) =
            Vec::from_iter((1..lines.len()).filter(is_telling)).choose(&mut self.random)
        else {
            return;
        };
        let place = self.random.random_range(0..lines[at].len());
        let other = if &lines[at][place..=place] == "1" { "2" } else { "1" };
        lines[at].replace_range(place..=place, other);
        self.story.push(format!("damage: {}", lines[at]));
        fs::write(file, lines.join("\n") + "\n").unwrap();
    }

    /// The merged file may take the place of the others.
    fn drop_a_run(&mut self) {
        let (files, name) = (self.files(), format!("merged-{}.ckpt", self.story.len()));
        let Ok(mut all) = Checkpoints::read(&files) else { return };
        let Some(run) = all.runs().choose(&mut self.random).cloned() else { return };
        all.drop_run(&run.run).unwrap();
        all.write(self.folder.path().join(name)).unwrap();
        if self.random.random() {
            files.iter().for_each(|file| fs::remove_file(file).unwrap());
        }
        self.story.push(format!("drop: {run:?}"));
    }

    /// Gives whether there is a total.
    fn check(&self) -> bool {
        let Ok(total) = Checkpoints::read(self.files()).and_then(|all| all.solutions()) else {
            return false;
        };
        assert_eq!(total % FIRST_ERROR, self.truth.total(), "{:#?}", self.story);
        for slip in self.truth.errors.lock().unwrap().iter().filter(|slip| total & slip.error != 0)
        {
            let was_in_doubt =
                self.doubted_cards.contains(&slip.card) || self.contradicted & slip.error != 0;
            // With no published value, so few units are all recounted.
            assert!(
                !slip.is_lasting && !was_in_doubt && self.truth.board.is_open(),
                "{slip:?}: {:#?}",
                self.story
            );
        }
        true
    }
}

/// Gives how many errors were in doubt.
fn play(seed: u64) -> usize {
    let board = Board::new(12).unwrap();
    let board =
        if seed.is_multiple_of(4) { board.with_block(Square::new(1, 2)).unwrap() } else { board };
    let mut model = Model {
        truth: Truth::of(board, "checkerboard-1"),
        folder: TempDir::new().unwrap(),
        random: Pcg64::seed_from_u64(seed),
        doubted_cards: BTreeSet::new(),
        contradicted: 0,
        story: vec![format!("seed {seed}")],
    };
    for index in [1, 2, 3, 1, 2] {
        let faults =
            Vec::from_iter(FAULTS.sample(&mut model.random, 1 + seed as usize % 3).copied());
        model.count(index, &faults);
        if faults.contains(&Fault::Drop) {
            model.drop_a_run();
        }
        if faults.contains(&Fault::Damage) {
            model.damage_a_line();
        }
        model.check();
    }
    for round in 0.. {
        let missing =
            Checkpoints::read(model.files()).map(|all| all.missing_shards_of(SHARDS).indices);
        if model.check() {
            break;
        }
        assert!(round < 6, "the advice goes round in circles: {:#?}", model.story);
        for index in missing.unwrap_or(vec![1]) {
            assert!(model.count(index, &[]), "{:#?}", model.story);
        }
    }
    let errors = model.truth.errors.lock().unwrap();
    errors
        .iter()
        .filter(|slip| !slip.is_lasting && model.doubted_cards.contains(&slip.card))
        .count()
}

#[test]
fn no_total_holds_an_error_that_was_in_doubt() {
    // A process mostly sleeps until its next tick, so several are played at once.
    const PLAYERS: u64 = 12;
    let seeds: u64 =
        std::env::var("NQUEENS_MODEL_SEEDS").map_or(120, |seeds| seeds.parse().unwrap());
    let in_doubt: usize = std::thread::scope(|scope| {
        let player = |first: u64| {
            scope.spawn(move || (first..seeds).step_by(PLAYERS as usize).map(play).sum::<usize>())
        };
        Vec::from_iter((0..PLAYERS).map(player))
            .into_iter()
            .map(|player| player.join().unwrap())
            .sum()
    });
    // The checks would also pass if the faults never led to what they are about.
    assert!(in_doubt > 100, "{in_doubt}");
}
