//! Checks a count of nqueens without trusting nqueens. docs/units.md has the mathematics.
//!
//!     rustc -O --edition 2024 scripts/verify.rs
//!     nqueens unit 18 --plan checkerboard-2 | ./verify q18.ckpt - --recount 10
//!
//! It does three things, and has a section for each:
//!
//! 1. It reads the checkpoints, and finds the one subtotal of each unit.
//! 2. It proves that the units count every solution once, by checking the weight of every orbit.
//! 3. It recounts the units that you ask for, by a plain search.
//!
//! The exit status is 0 if all holds, 1 for a fault, and 2 for input that cannot be read.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read};
use std::{env, fs, io, process, thread};

const USAGE: &str = "usage: verify CHECKPOINT... UNITS|- [--recount K|all] [--unit U]... [--seed S] [--partial]";
/// The fields that say what is being counted.
const JOB: [&str; 4] = ["n", "board", "plan", "units"];

fn fault(why: &str) -> ! {
    eprintln!("FAULT: {}", why.replace(char::is_control, "?"));
    process::exit(1)
}

fn unreadable(why: &str) -> ! {
    eprintln!("error: {}", why.replace(char::is_control, "?"));
    process::exit(2)
}

fn warn(why: &str) {
    eprintln!("warning: {}", why.replace(char::is_control, "?"));
}

fn number<T: std::str::FromStr>(text: &str) -> T {
    text.trim().parse().unwrap_or_else(|_| unreadable(&format!("'{text}' is no number that fits")))
}

// ---- The board. A set of rows or of columns is a bit mask. ----

const EVEN: u32 = 0x5555_5555;
const ODD: u32 = !EVEN;

struct Board {
    n: usize,
    /// The set of all rows, or of all columns.
    lines: u32,
    /// The open squares of each row.
    open: Vec<u32>,
}

impl Board {
    fn parse(n: usize, text: &str) -> Self {
        if n > 32 {
            unreadable("n is above 32");
        }
        let lines = ((1u64 << n) - 1) as u32;
        let mask = |row: &str| u32::from_str_radix(row, 16).unwrap_or_else(|_| unreadable("the board is unreadable"));
        let open: Vec<u32> = if text == "open" { vec![lines; n] } else { text.split(',').map(mask).collect() };
        if open.len() != n {
            unreadable("the board has other than n rows");
        }
        Self { n, lines, open }
    }

    /// How many light queens stand on lines of this parity, if `k` stand on odd rows.
    fn queens(&self, parity: u32, k: u32) -> u32 {
        if parity == EVEN { k + self.n as u32 % 2 } else { k }
    }

    fn can_take(&self, set: u32, parity: u32, k: u32) -> bool {
        set & !(self.lines & parity) == 0 && set.count_ones() == self.queens(parity, k)
    }

    /// Every set of lines of one parity that the light queens can take.
    fn sets(&self, parity: u32, k: u32) -> impl Iterator<Item = u32> {
        let (lines, queens) = (self.lines & parity, self.queens(parity, k));
        let next = move |&set: &u32| (set != lines).then(|| set.wrapping_sub(lines) & lines);
        std::iter::successors(Some(0), next).filter(move |set| set.count_ones() == queens)
    }
}

/// A number below 2¹⁶ for each set of lines of one parity. The high lines fill the gaps between the low ones.
fn slot(set: u32) -> usize {
    let even = (set | set >> 1) & EVEN;
    ((even | even >> 15) & 0xffff) as usize
}

// ---- 1. The checkpoints. docs/checkpoint-format.md defines them, and the rule for whom to trust. ----

fn crc32(text: &str) -> u32 {
    let step = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    !text.bytes().fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(byte), step))
}

/// The value of `key=value` among some words.
fn field<'a>(words: &[&'a str], key: &str) -> Option<&'a str> {
    words.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
}

const MAGIC: &str = "nqueens-checkpoint ";

/// A line without its checksum, if that is the right one for `prefix` and the line together.
fn unseal<'a>(line: &'a str, prefix: &str) -> Option<&'a str> {
    let (text, checksum) = line.rsplit_once(' ')?;
    (format!("{:08x}", crc32(&format!("{prefix}{text}"))) == checksum).then_some(text)
}

/// Where files were joined, a header may end another's torn line. Returns what precedes it, and its job and shard.
fn split_at_header<'a>(line: &'a str, path: &str) -> (&'a str, Option<(&'a str, &'a str)>) {
    let trim = |text: &'a str| text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    let line = trim(line);
    let header = line.rfind(MAGIC).and_then(|at| Some((at, unseal(&line[at..], "")?)));
    let Some((at, header)) = header else { return (line, None) };
    let job = header.strip_prefix("nqueens-checkpoint 1 ").and_then(|rest| rest.split_once(" shard="));
    let Some(job) = job else { unreadable(&format!("{path} is no checkpoint of format 1")) };
    (trim(&line[..at]), Some(job))
}

/// A damaged line with one byte put right. The difference of two CRCs, run backwards, shrinks to that byte.
fn mended(line: &str, prefix: &str) -> Option<String> {
    let (text, checksum) = line.split_at_checked(line.len().checked_sub(9)?)?;
    let right = crc32(&format!("{prefix}{text}"));
    if format!(" {right:08x}").bytes().zip(checksum.bytes()).filter(|(one, other)| one != other).count() == 1 {
        return Some(format!("{text} {right:08x}"));
    }
    let (mut difference, mut bytes) =
        (right ^ u32::from_str_radix(checksum.get(1..)?, 16).ok()?, line.as_bytes().to_vec());
    let back = |crc: u32, _| if crc >> 31 == 1 { (crc ^ 0xedb8_8320) << 1 | 1 } else { crc << 1 };
    let at = (0..text.len()).rfind(|_| {
        difference = (0..8).fold(difference, back);
        difference < 256
    })?;
    bytes[at] ^= difference as u8;
    String::from_utf8(bytes).ok()
}

/// A `doubt` for each unit that a damaged line reads as, mended or not. A mended `run` line is kept.
fn salvage(line: &str, prefix: &str, header: (&str, &str)) -> Vec<String> {
    let line = line.replace('\u{fffd}', "?");
    let mended = mended(&line, prefix).unwrap_or_default();
    let doubt = |words: &[&str]| {
        let is_kind = ["unit", "void", "doubt"].iter().any(|kind| words[0].ends_with(kind)) || words[3].len() == 12;
        let (unit, subtotal) = (words[1].parse().ok()?, words[2].parse::<u128>().ok()?);
        (is_kind && is_in_shard(unit, header)).then(|| format!("doubt {unit} {subtotal}"))
    };
    let doubts = |line: &str| Vec::from_iter(Vec::from_iter(line.split_whitespace()).windows(4).filter_map(doubt));
    let run = unseal(&mended, prefix).filter(|record| record.starts_with("run ")).map(str::to_owned);
    [doubts(&line), doubts(&mended), Vec::from_iter(run)].concat()
}

/// Whether a unit is one of those that a header names.
fn is_in_shard(unit: usize, (job, shard): (&str, &str)) -> bool {
    let (units, (index, count)) =
        (job.rsplit('=').next().unwrap_or_default(), shard.split_once('/').unwrap_or_default());
    let end = |index: u128| (number::<u64>(units) as u128 * index).checked_div(number(count)).unwrap_or(0);
    let index = u128::from(number::<u32>(index));
    (end(index.saturating_sub(1))..end(index)).contains(&(unit as u128))
}

/// A file's sound records, and what can be salvaged of the others. Each of its headers must be of `job`,
/// which the first of all sets.
fn sound_records<'a>(path: &str, text: &'a str, job: &mut Option<&'a str>) -> Vec<Cow<'a, str>> {
    let begins_as_header = |text: &str| text.starts_with(MAGIC) || MAGIC.starts_with(text);
    let (mut records, mut damaged, mut prefix) = (Vec::new(), 0, None::<(String, (&str, &str))>);
    let mut first_half = String::new();
    for (whole, line) in text.lines().map(|line| (line, split_at_header(line, path))).filter(|it| it.1 != ("", None)) {
        match (&prefix, line) {
            (None, (torn, Some(_))) if begins_as_header(torn) => {}
            // A crash can leave a file that ends within its header.
            (None, _) if begins_as_header(text) && !text.contains('\n') => return records,
            (None, _) => unreadable(&format!("{path} is no checkpoint, or its header is damaged")),
            (Some(_), ("", _)) => {}
            (Some((prefix, header)), (line, _)) => match unseal(line, prefix) {
                Some(record) => records.push(record.into()),
                None => {
                    // A byte that became a line end has cut one line in two.
                    let joined = std::mem::replace(&mut first_half, format!("{whole}?")) + whole;
                    records.extend([line, &joined].iter().flat_map(|it| salvage(it, prefix, *header)).map(Cow::from));
                    damaged += 1;
                }
            },
        }
        if let (_, Some(header @ (found, _))) = line {
            let expected = *job.get_or_insert(found);
            if found != expected {
                unreadable(&format!("{path} is of another count: it has {found}, and not {expected}"));
            }
            prefix = Some((format!("{found} "), header));
        }
    }
    if prefix.is_none() && !text.is_empty() {
        unreadable(&format!("{path} is no checkpoint"));
    } else if damaged > 0 {
        warn(&format!("{path}: damaged lines were skipped ({damaged})"));
    }
    records
}

/// The header's fields, and the subtotal of each unit that has one which can be trusted.
fn read_checkpoints(paths: &[String]) -> (HashMap<&'static str, String>, BTreeMap<usize, u128>) {
    let read = |path: &String| fs::read(path).unwrap_or_else(|error| unreadable(&format!("{path}: {error}")));
    let texts = Vec::from_iter(paths.iter().map(|path| String::from_utf8_lossy(&read(path)).into_owned()));
    let mut job = None;
    let records = Vec::from_iter(paths.iter().zip(&texts).flat_map(|(path, text)| sound_records(path, text, &mut job)));
    // A CPU's name is free text, whose words are no fields.
    let words = records.iter().map(|record| record.split(' ').take_while(|word| !word.starts_with("cpu=")).collect());
    let records: Vec<Vec<&str>> = words.collect();
    let job = Vec::from_iter(job.unwrap_or_else(|| unreadable("no checkpoint has a header")).split(' '));
    (HashMap::from(JOB.map(|key| (key, field(&job, key).unwrap_or_default().to_owned()))), trusted_subtotals(&records))
}

/// A unit's subtotals, each with a run that gave it.
type Entries<'a> = BTreeSet<(u128, &'a str)>;

/// Whether two `run` lines may be of one device. A PCI address tells that only on one host.
fn share_a_device(one: &[&str], other: &[&str]) -> bool {
    let agree = |keys: &[&str]| keys.iter().all(|key| field(one, key) == field(other, key));
    match field(one, "address").filter(|_| field(other, "address").is_some()) {
        Some(address) if address.contains(':') => agree(&["address", "host"]),
        Some(_) => agree(&["address"]),
        None => agree(&["host", "device", "device_number"]),
    }
}

/// Adds every run of a device that was caught, even by a run that is dropped since.
fn catch_devices<'a>(
    records: &[Vec<&'a str>],
    [units, dropped_units]: [&BTreeMap<usize, Entries<'a>>; 2],
    (lines, dropped): (&BTreeMap<&'a str, &[&'a str]>, &BTreeSet<&str>),
    caught: &mut BTreeSet<&'a str>,
) {
    let (mut runs, mut culprits) = (BTreeSet::new(), caught.clone());
    let mut voids = BTreeSet::<(usize, u128, &str)>::new();
    for record in records {
        match record[..] {
            ["unit", _, _, run, time] | ["seen", run, time, _] if time != "0" => _ = runs.insert(run),
            ["stop", run, _] => _ = runs.insert(run),
            ["fault", run] => _ = (runs.insert(run), culprits.insert(run)),
            ["void", unit, subtotal, run, _] => _ = voids.insert((number(unit), number(subtotal), run)),
            _ => {}
        }
    }
    let kernels = |run: &str| lines.get(run).and_then(|line| field(line, "simd"));
    for (&unit, entries) in dropped_units {
        let live = || units.get(&unit).into_iter().flatten().filter(|entry| !caught.contains(entry.1));
        for &(subtotal, run) in entries {
            let is_upheld = live().any(|it| it.0 == subtotal && kernels(it.1).is_some_and(|it| it != "opencl"));
            let has_rival = live().chain(entries).any(|entry| entry.0 != subtotal);
            culprits.extend((!is_upheld && (has_rival || voids.contains(&(unit, subtotal, run)))).then_some(run));
        }
    }
    // A run that has lost its line could have been on any device.
    let lost = Vec::from_iter(runs.into_iter().filter(|run| !lines.contains_key(run) && !dropped.contains(run)));
    let devices = Vec::from_iter(lines.iter().filter(|(run, _)| kernels(run) == Some("opencl")));
    let guilty = Vec::from_iter(devices.iter().filter(|(run, _)| culprits.contains(*run)));
    let is_any = lost.iter().any(|run| culprits.contains(run));
    let is_caught = |line: &[&str]| is_any || guilty.iter().any(|(_, other)| share_a_device(line, other));
    caught.extend(devices.iter().filter(|(_, line)| is_caught(line)).map(|(run, _)| **run));
    caught.extend(lost.into_iter().filter(|run| !guilty.is_empty() || culprits.contains(run)));
}

fn trusted_subtotals(records: &[Vec<&str>]) -> BTreeMap<usize, u128> {
    let [mut dropped, mut plain, mut named_a_rule, mut audits] = [(); 4].map(|()| BTreeSet::new());
    let mut lines = BTreeMap::new();
    for record in records {
        match record[..] {
            ["drop", run] => _ = dropped.insert(run),
            ["run", run, ..] => {
                // A published copy, whose hosts are numbered, must not hide which card a run was on.
                let names_its_host = |line: &[&str]| field(line, "host").is_some_and(|host| !host.starts_with("host#"));
                let line = lines.entry(run).or_insert(&record[..]);
                *line = if names_its_host(record) || !names_its_host(line) { record } else { line };
                plain.extend((field(record, "simd") == Some("plain")).then_some(run));
                named_a_rule.extend(field(record, "rule").map(|_| run));
                audits.extend(field(record, "seed").map(|_| run));
            }
            _ => {}
        }
    }
    let [mut units, mut dropped_units, mut doubts] = [(); 3].map(|()| BTreeMap::<usize, Entries>::new());
    for record in records {
        if let ["unit" | "void", unit, subtotal, run, _] = record[..] {
            let units = if dropped.contains(run) { &mut dropped_units } else { &mut units };
            units.entry(number(unit)).or_default().insert((number(subtotal), run));
        } else if let ["doubt", unit, subtotal] = record[..] {
            doubts.entry(number(unit)).or_default().insert((number(subtotal), ""));
        }
    }
    let has_new_count = units.values().flatten().any(|(_, run)| named_a_rule.contains(run) && !audits.contains(run));
    let is_from_before =
        |entries: &Entries| !has_new_count && entries.iter().all(|(_, run)| !named_a_rule.contains(run));
    // The number of runs that gave a subtotal, if both a fast count and the plain search did.
    let proof = |entries: &Entries, subtotal: u128| {
        let runs = || entries.iter().filter(move |entry| entry.0 == subtotal).map(|entry| plain.contains(entry.1));
        if runs().any(|is_plain| is_plain) && runs().any(|is_plain| !is_plain) { runs().count() } else { 0 }
    };

    // A run that was caught in one error is trusted with no unit.
    let (mut caught, mut contradicted) = (BTreeSet::new(), BTreeSet::new());
    for record in records {
        if let ["void", unit, subtotal, run, audit] = record[..]
            && !dropped.contains(audit)
            && !dropped.contains(run)
        {
            let (unit, subtotal): (usize, u128) = (number(unit), number(subtotal));
            let has_its_recount = units[&unit].iter().any(|&(other, by)| by == audit && other != subtotal);
            if !named_a_rule.contains(audit) || !has_its_recount {
                caught.insert(run);
                contradicted.insert((unit, subtotal));
            }
        }
    }
    for entries in units.values().filter(|entries| entries.len() > 1 && !is_from_before(entries)) {
        let best = entries.iter().map(|entry| proof(entries, entry.0)).max().unwrap_or(0);
        caught.extend(entries.iter().filter(|entry| proof(entries, entry.0) < best).map(|entry| entry.1));
    }
    catch_devices(records, [&units, &dropped_units], (&lines, &dropped), &mut caught);

    let mut subtotals = BTreeMap::new();
    for (&unit, entries) in &units {
        let trusted = Vec::from_iter(entries.iter().filter(|entry| !caught.contains(entry.1)).map(|entry| entry.0));
        let is_contested = entries.iter().any(|one| Some(one.0) != entries.first().map(|first| first.0));
        let lacks_witnesses = is_contested && !is_from_before(entries) && trusted.len() < 2;
        // A proof that rests on a caught run may be wrong.
        let has_doubtful_proof = lacks_witnesses && entries.iter().any(|entry| proof(entries, entry.0) > 0);
        let lacks_proof = |&subtotal: &u128| {
            contradicted.contains(&(unit, subtotal)) && proof(entries, subtotal) == 0 && !is_from_before(entries)
        };
        if trusted.first() != trusted.last() || has_doubtful_proof || trusted.first().is_some_and(lacks_proof) {
            fault(&format!("runs disagree on unit {unit}"));
        }
        let Some(&subtotal) = trusted.first() else { continue };
        let mut discarded = [&dropped_units, &doubts].into_iter().flat_map(|units| units.get(&unit)).flatten();
        let is_doubted = is_contested && !is_from_before(entries) || discarded.any(|entry| entry.0 != subtotal);
        // One device does not confirm itself.
        let runs = Vec::from_iter(entries.iter().filter(|entry| !caught.contains(entry.1)).map(|entry| entry.1));
        let device = |run: &str| lines.get(run).filter(|line| field(line, "simd") == Some("opencl"));
        let is_second =
            |run: &&str| device(runs[0]).zip(device(run)).is_none_or(|(one, other)| !share_a_device(one, other));
        if !is_doubted || runs[1..].iter().any(is_second) {
            subtotals.insert(unit, subtotal);
        }
    }
    subtotals
}

// ---- The units, as `nqueens unit` prints them. ----

/// A unit has each of its even rows with each of its odd rows, and with all columns that have a weight.
struct Unit {
    /// The light queens on odd rows, and so in odd columns.
    k: u32,
    even_rows: Vec<u32>,
    /// Each with its factor of the weight.
    odd_rows: Vec<(u32, u8)>,
    columns: Columns,
}

enum Columns {
    /// A tile's sets of even columns, in groups. A group has a weight for each subset of the window.
    Groups { window: u32, groups: Vec<(Vec<u32>, Vec<u8>)> },
    /// A cut has the columns up to this rank.
    UpTo(usize),
}

/// For each k, the rank of each set of even lines.
type Ranks = HashMap<u32, BTreeMap<u32, usize>>;

/// Each value of `key` in a line of JSON, without its quotes or brackets.
fn values<'a>(line: &'a str, key: &str) -> impl Iterator<Item = &'a str> {
    let value = |rest: &'a str| match rest.trim_start().strip_prefix(['"', '[']) {
        Some(rest) => rest.split(['"', ']']).next(),
        None => rest.split([',', '}']).next(),
    };
    line.split(&format!("\"{key}\":")).skip(1).collect::<Vec<&str>>().into_iter().filter_map(value)
}

/// The value of a key that a line may have only once, as readers of JSON differ on which of two counts.
fn value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let mut values = values(line, key);
    let first = values.next();
    if values.next().is_some() { unreadable(&format!("a unit has the key {key} twice")) } else { first }
}

fn list(text: &str) -> Vec<u32> {
    text.split(',').map(number).collect()
}

fn digits(text: &str) -> Vec<u8> {
    text.bytes().map(|digit| digit.wrapping_sub(b'0')).collect()
}

impl Unit {
    /// `None` if it has lines that no term of the board has. The first cut of each k adds to `ranks`.
    fn parse(line: &str, place: usize, board: &Board, ranks: &mut Ranks) -> Option<Self> {
        let (even_rows, odd_rows) = (list(value(line, "even_rows")?), list(value(line, "odd_rows")?));
        let k = odd_rows[0].count_ones();
        // A set that is listed twice might count once or twice, so its unit has no one meaning.
        let check = |key: &str, mut sets: Vec<u32>, parity: u32| {
            sets.iter().all(|&set| board.can_take(set, parity, k)).then_some(())?;
            sets.sort_unstable();
            if let Some(pair) = sets.windows(2).find(|pair| pair[0] == pair[1]) {
                fault(&format!("unit {place} lists the set {} twice in {key}", pair[0]));
            }
            Some(())
        };
        check("even_rows", even_rows.clone(), EVEN)?;
        check("odd_rows", odd_rows.clone(), ODD)?;

        let Some(rank) = value(line, "rank") else {
            let window: u32 = number(value(line, "odd_window")?);
            let sets = Vec::from_iter(values(line, "sets").map(list));
            let weights = Vec::from_iter(values(line, "weights").map(digits));
            check("even_columns", sets.concat(), EVEN)?;
            (window & !(board.lines & ODD) == 0 && sets.len() == weights.len()).then_some(())?;
            weights.iter().all(|weights| weights.len() == 1 << window.count_ones()).then_some(())?;
            let groups = sets.into_iter().zip(weights).collect();
            let odd_rows = odd_rows.into_iter().map(|rows| (rows, 1)).collect();
            return Some(Self { k, even_rows, odd_rows, columns: Columns::Groups { window, groups } });
        };
        if let Some((_, rest)) = value(line, "sets_by_rank").and_then(|_| line.split_once("\"sets_by_rank\":")) {
            // The lists end where the next key begins.
            let lists = rest.split('"').next()?.split('[').skip(2).filter_map(|rest| rest.split_once(']'));
            let lists = Vec::from_iter(lists.map(|(sets, _)| list(sets)));
            check("sets_by_rank", lists.concat(), EVEN)?;
            let ranked = lists.iter().enumerate().flat_map(|(rank, sets)| sets.iter().map(move |&set| (set, rank)));
            let table = BTreeMap::from_iter(ranked);
            (*ranks.entry(k).or_insert_with(|| table.clone()) == table).then_some(())?;
        }
        let weights = digits(value(line, "weights")?);
        (ranks.contains_key(&k) && weights.len() == odd_rows.len()).then_some(())?;
        let odd_rows = odd_rows.into_iter().zip(weights).collect();
        Some(Self { k, even_rows, odd_rows, columns: Columns::UpTo(number(rank)) })
    }

    /// Its sets of even columns in groups, each with the weight that it gives to any odd columns.
    fn groups<'a>(&'a self, ranks: &'a Ranks) -> Vec<(Vec<u32>, OddWeights<'a>)> {
        match &self.columns {
            Columns::Groups { window, groups } => {
                groups.iter().map(|(sets, weights)| (sets.clone(), OddWeights::Listed(*window, weights))).collect()
            }
            &Columns::UpTo(top) => {
                let ranks = &ranks[&self.k];
                let group = |wanted: &dyn Fn(usize) -> bool, below_top: u8| {
                    let sets = ranks.iter().filter(|&(_, &rank)| wanted(rank)).map(|(&set, _)| set);
                    (sets.collect(), OddWeights::Ranked { ranks, top, below_top })
                };
                vec![group(&|rank| rank < top, 2), group(&|rank| rank == top, 1)]
            }
        }
    }
}

enum OddWeights<'a> {
    /// One for each subset of a window, in ascending order.
    Listed(u32, &'a [u8]),
    Ranked {
        ranks: &'a BTreeMap<u32, usize>,
        top: usize,
        below_top: u8,
    },
}

impl OddWeights<'_> {
    fn of(&self, odd_columns: u32) -> u8 {
        match *self {
            Self::Listed(window, weights) => {
                let lines = (0..32).rev().filter(|line| window >> line & 1 == 1);
                weights[lines.fold(0, |place, line| 2 * place + (odd_columns >> line & 1) as usize)]
            }
            Self::Ranked { ranks, top, below_top } => match ranks.get(&(odd_columns >> 1)) {
                Some(&rank) if rank < top => below_top,
                Some(&rank) if rank == top => 1,
                _ => 0,
            },
        }
    }
}

// ---- 2. The weights of all orbits at once. ----
//
// Give each row and each column a random number. The *value* of a term is the product of the numbers
// of its light queens' lines, and its *mark* is the sum of the values of its images under the board's
// symmetries. The terms of one orbit have one mark. As polynomials in the random numbers, the marks of
// different orbits have no product in common. So the units' terms, each times its weight, have the
// same sum of marks as all terms taken once exactly if every orbit has the right weight.
//
// If some orbit's weight is wrong, the two sums differ by a polynomial of degree at most 64. Modulo a
// prime p, that is zero at a random point with a chance of at most 64 / p, which is under 1 in 10¹⁶.
//
// A unit is a product of lists, so its sum is a product of sums, and no term is visited by itself.

const PRIME: u128 = (1 << 61) - 1;
const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// A value for each of the square's eight symmetries. It is 0 for those that do not keep the board.
type Values = [u128; 8];

fn times(one: Values, other: Values) -> Values {
    std::array::from_fn(|which| one[which] * other[which] % PRIME)
}

/// The sum of some values, each times a weight.
fn sum<'a>(terms: impl Iterator<Item = (&'a Values, u8)>) -> Values {
    let mut sums = [0; 8];
    for (values, weight) in terms {
        (0..8).for_each(|which| sums[which] += values[which] * u128::from(weight));
    }
    sums.map(|sum| sum % PRIME)
}

/// Where a symmetry takes a row or a column. Its bits say whether it reverses the rows, reverses the
/// columns, and then swaps the two.
fn image(which: usize, n: usize, axis: usize, line: usize) -> (usize, usize) {
    (axis ^ which >> 2, if which >> axis & 1 == 1 { n - 1 - line } else { line })
}

fn keeps(board: &Board, which: usize) -> bool {
    let is_open = |square: [usize; 2]| board.open[square[ROWS]] >> square[COLUMNS] & 1;
    (0..board.n).flat_map(|row| (0..board.n).map(move |column| [row, column])).all(|square| {
        let mut moved = [0; 2];
        for axis in [ROWS, COLUMNS] {
            let (to, line) = image(which, board.n, axis, square[axis]);
            moved[to] = line;
        }
        is_open(square) == is_open(moved)
    })
}

struct Marks<'a> {
    board: &'a Board,
    /// By axis, parity and slot: the product of the numbers of the set's light lines, in each image.
    of_sets: [[Vec<Values>; 2]; 2],
    /// Sums that many units share: by a tile's k, window and weights, and by a cut's k and rank.
    of_odd_columns: HashMap<(u32, u32, Vec<u8>), Values>,
    of_ranks: HashMap<(u32, usize), Values>,
}

impl<'a> Marks<'a> {
    fn new(board: &'a Board) -> Self {
        // The system seeds these anew for each run, so no forger can know them.
        let (random, n) = (RandomState::new(), board.n);
        let is_kept: [bool; 8] = std::array::from_fn(|which| keeps(board, which));
        let value = |axis: usize, parity: u32, set: u32, which: usize| {
            // One reversal of an even board swaps the colours, so the other lines become the light ones.
            let swaps_colours = n % 2 == 0 && (which & 3).count_ones() == 1;
            let light = if swaps_colours { board.lines & parity & !set } else { set };
            let numbers =
                (0..n).filter(|line| light >> line & 1 == 1).map(|line| random.hash_one(image(which, n, axis, line)));
            numbers.fold(u128::from(is_kept[which]), |product, number| product * u128::from(number) % PRIME)
        };
        let table = |axis: usize, parity: u32| {
            let mut table = vec![[0; 8]; 1 << 16];
            for set in (0..=n as u32 / 2).flat_map(|k| board.sets(parity, k)) {
                table[slot(set)] = std::array::from_fn(|which| value(axis, parity, set, which));
            }
            table
        };
        let of_sets = [ROWS, COLUMNS].map(|axis| [EVEN, ODD].map(|parity| table(axis, parity)));
        Self { board, of_sets, of_odd_columns: HashMap::new(), of_ranks: HashMap::new() }
    }

    fn of_list(&self, axis: usize, parity: u32, sets: impl Iterator<Item = (u32, u8)>) -> Values {
        let table = &self.of_sets[axis][usize::from(parity == ODD)];
        sum(sets.map(|(set, weight)| (&table[slot(set)], weight)))
    }

    /// The sum over all the board's terms, each taken once.
    fn of_all_terms(&self) -> u128 {
        let class = |k: u32| {
            let all = |(axis, parity)| self.of_list(axis, parity, self.board.sets(parity, k).map(|set| (set, 1)));
            [(ROWS, EVEN), (ROWS, ODD), (COLUMNS, EVEN), (COLUMNS, ODD)].map(all).into_iter().fold([1; 8], times)
        };
        (0..=self.board.n as u32 / 2).flat_map(class).sum::<u128>() % PRIME
    }

    /// The sum over a unit's terms, each times its weight.
    fn of_unit(&mut self, unit: &Unit, ranks: &Ranks) -> u128 {
        let even_rows = self.of_list(ROWS, EVEN, unit.even_rows.iter().map(|&set| (set, 1)));
        let odd_rows = self.of_list(ROWS, ODD, unit.odd_rows.iter().copied());
        times(times(even_rows, odd_rows), self.of_columns(unit, ranks)).iter().sum::<u128>() % PRIME
    }

    fn of_columns(&mut self, unit: &Unit, ranks: &Ranks) -> Values {
        let rank = if let Columns::UpTo(rank) = unit.columns { Some((unit.k, rank)) } else { None };
        if let Some(known) = rank.and_then(|rank| self.of_ranks.get(&rank)) {
            return *known;
        }
        let mut groups = Vec::new();
        for (sets, weights) in unit.groups(ranks) {
            let key = if let OddWeights::Listed(window, list) = weights {
                Some((unit.k, window, list.to_vec()))
            } else {
                None
            };
            let known = key.as_ref().and_then(|key| self.of_odd_columns.get(key)).copied();
            let weighted = self.board.sets(ODD, unit.k).map(|set| (set, weights.of(set)));
            let odd = known.unwrap_or_else(|| self.of_list(COLUMNS, ODD, weighted));
            self.of_odd_columns.extend(key.map(|key| (key, odd)));
            groups.push(times(odd, self.of_list(COLUMNS, EVEN, sets.into_iter().map(|set| (set, 1)))));
        }
        let all = sum(groups.iter().map(|values| (values, 1)));
        self.of_ranks.extend(rank.map(|rank| (rank, all)));
        all
    }
}

// ---- 3. Recounting a unit. ----

/// The colours share no diagonal, so each is counted by itself, and the two are multiplied.
fn recount(unit: &Unit, board: &Board, ranks: &Ranks) -> u128 {
    let (groups, lines) = (unit.groups(ranks), board.lines);
    let with_rows = |even_rows: u32, odd_rows: u32| {
        let mut sum = 0;
        for (sets, weights) in &groups {
            for &even_columns in sets {
                let (mut light, mut dark) = (vec![0; 1 << 16], vec![0; 1 << 16]);
                let dark_rows = [lines & ODD & !odd_rows, lines & EVEN & !even_rows];
                place(board, [even_rows, odd_rows], even_columns, [0; 3], &mut light);
                place(board, dark_rows, EVEN & !even_columns, [0; 3], &mut dark);
                for odd in board.sets(ODD, unit.k) {
                    let solutions = u128::from(light[slot(odd)]) * u128::from(dark[slot(lines & ODD & !odd)]);
                    sum += if solutions > 0 { u128::from(weights.of(odd)) * solutions } else { 0 };
                }
            }
        }
        sum
    };
    thread::scope(|scope| {
        let row_sets = unit.even_rows.iter().flat_map(|&even| unit.odd_rows.iter().map(move |&odd| (even, odd)));
        let start = |(even, (odd, weight))| scope.spawn(move || u128::from(weight) * with_rows(even, odd));
        let threads: Vec<_> = row_sets.map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(|_| unreadable("a thread failed"))).sum()
    })
}

/// Tallies, by their odd columns, the ways to put a queen on each of `rows[0]` in the `even` columns
/// given, and on each of `rows[1]` in any odd column. `taken` has columns and both diagonals.
fn place(board: &Board, rows: [u32; 2], even: u32, taken: [u64; 3], tally: &mut [u64]) {
    let (row, allowed, rest) = match rows {
        [0, 0] => return tally[slot(taken[0] as u32 & ODD)] += 1,
        [0, odd] => (odd.trailing_zeros(), ODD, [0, odd & (odd - 1)]),
        [first, odd] => (first.trailing_zeros(), even, [first & (first - 1), odd]),
    };
    let attacked = taken[0] | taken[1] >> row | taken[2] >> (31 - row);
    let mut open = u64::from(board.open[row as usize] & board.lines & allowed) & !attacked;
    while open != 0 {
        let queen = open & open.wrapping_neg();
        place(board, rest, even, [taken[0] | queen, taken[1] | queen << row, taken[2] | queen << (31 - row)], tally);
        open ^= queen;
    }
}

// ---- The command. ----

#[derive(Default)]
struct Options {
    /// The checkpoints, and then the units.
    files: Vec<String>,
    named_units: BTreeSet<usize>,
    recounts: usize,
    seed: u64,
    is_partial: bool,
}

impl Options {
    fn parse() -> Self {
        let mut options = Self { seed: RandomState::new().hash_one(0) >> 32, ..Self::default() };
        let mut args = env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
        while let Some(arg) = args.next() {
            let mut value = || args.next().unwrap_or_else(|| unreadable(USAGE));
            match &*arg {
                "--recount" => options.recounts = number(&value().replace("all", "999999999")),
                "--unit" => _ = options.named_units.insert(number(&value())),
                "--seed" => options.seed = number(&value()),
                "--partial" => options.is_partial = true,
                _ if arg.starts_with("--") => unreadable(USAGE),
                _ => options.files.push(arg),
            }
        }
        options
    }

    /// The named units, and random ones by SplitMix64.
    fn units_to_recount(&self, saved: &[usize]) -> BTreeSet<usize> {
        let (mut units, mut state) = (self.named_units.clone(), self.seed);
        if let Some(unit) = units.iter().find(|unit| saved.binary_search(unit).is_err()) {
            unreadable(&format!("there is no unit {unit} with a subtotal to compare"));
        }
        while units.len() < self.recounts.min(saved.len()) {
            state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            units.insert(saved[((mixed ^ mixed >> 31) % saved.len() as u64) as usize]);
        }
        units
    }
}

fn main() {
    let options = Options::parse();
    let Some((listing, checkpoints @ [_, ..])) = options.files.split_last() else { unreadable(USAGE) };
    let (header, subtotals) = read_checkpoints(checkpoints);
    let (board, units) = (Board::parse(number(&header["n"]), &header["board"]), number::<usize>(&header["units"]));
    if !header["plan"].starts_with("checkerboard-") || units > 100_000_000 || subtotals.range(units..).next().is_some()
    {
        unreadable("the plan is no checkerboard, or its number of units cannot be right");
    }
    if let Some(unit) = (0..units).find(|unit| !options.is_partial && !subtotals.contains_key(unit)) {
        fault(&format!("unit {unit} has no subtotal that can be trusted; --partial checks an unfinished count"));
    }
    let to_recount = options.units_to_recount(&Vec::from_iter(subtotals.keys().copied()));

    let open = || fs::File::open(listing).unwrap_or_else(|error| unreadable(&format!("{listing}: {error}")));
    let input: Box<dyn Read> = if listing == "-" { Box::new(io::stdin()) } else { Box::new(open()) };
    let (mut marks, mut ranks) = (Marks::new(&board), Ranks::new());
    let (mut sum_of_marks, mut times_given) = (0, vec![0u32; units]);
    for line in BufReader::with_capacity(1 << 16, input).lines() {
        let line = line.unwrap_or_else(|error| unreadable(&format!("{listing}: {error}")));
        let value = |key: &str| value(&line, key).unwrap_or_default().trim();
        if line.trim().is_empty() {
            continue;
        } else if let Some(key) = JOB.iter().find(|&key| value(key) != header[key]) {
            unreadable(&format!("the units are not those of {key}={}, as the checkpoint has it", header[key]));
        }
        let place: usize = number(value("unit"));
        let Some(unit) = Unit::parse(&line, place, &board, &mut ranks).filter(|_| place < units) else {
            fault(&format!("unit {place} is no tile or cut of this board"))
        };
        times_given[place] += 1;
        sum_of_marks += marks.of_unit(&unit, &ranks);
        if to_recount.contains(&place) && recount(&unit, &board, &ranks) != subtotals[&place] {
            fault(&format!("unit {place} has the subtotal {}, but its recount differs", subtotals[&place]));
        }
    }
    if let Some(unit) = times_given.iter().position(|&times| times != 1) {
        fault(&format!("unit {unit} is given {} times", times_given[unit]));
    } else if sum_of_marks % PRIME != marks.of_all_terms() {
        fault("some orbit of terms has the wrong weight, so the subtotals do not add up to the count");
    }

    if options.is_partial {
        println!("{} of the {units} units have a subtotal; --partial gives no total", subtotals.len());
    } else {
        let total = subtotals.values().try_fold(0u128, |sum, &subtotal| sum.checked_add(subtotal));
        println!("the {units} subtotals add up to {}", total.unwrap_or_else(|| fault("the sum overflows")));
    }
    let choices = |k: u32| (board.sets(EVEN, k).count() * board.sets(ODD, k).count()) as u128;
    let terms: u128 = (0..=board.n as u32 / 2).map(|k| choices(k).pow(2)).sum();
    println!(
        "the weights add up to the {terms} terms, and are right for all orbits (the chance of a miss is under 1e-16)"
    );
    println!(
        "{} units were recounted, and agree; the others are taken on trust (seed {})",
        to_recount.len(),
        options.seed
    );
}
