//! Checks a count of nqueens without trusting nqueens. docs/units.md has the mathematics.
//!
//!     rustc -O --edition 2024 scripts/verify.rs
//!     nqueens unit 18 --plan checkerboard-2 | ./verify q18.ckpt - --recount 10
//!
//! The exit status is 0 if all holds, 1 for a fault, and 2 for input that cannot be read.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{BufRead, BufReader, Read};
use std::{env, fs, io, process, thread};

const USAGE: &str = "usage: verify CHECKPOINT... UNITS|- [--recount K|all] [--unit U]... [--orbits K] [--seed S]";
/// Up to this size, every orbit is checked.
const SMALL: usize = 14;
/// The fields that say what is being counted.
const JOB: [&str; 4] = ["n", "board", "plan", "units"];
const EVEN: u32 = 0x5555_5555;
const ODD: u32 = !EVEN;

/// The rows and the columns of a solution's queens on light squares, as bit masks.
type Term = (u32, u32);

fn stop<T>(status: i32, why: &str) -> T {
    eprintln!("{}: {why}", if status == 1 { "FAULT" } else { "error" });
    process::exit(status)
}

fn number<T: std::str::FromStr>(text: &str) -> T {
    text.trim().parse().unwrap_or_else(|_| stop(2, &format!("'{text}' is no number that fits")))
}

fn subsets(set: u32, size: u32) -> Vec<u32> {
    let all = std::iter::successors(Some(0u32), |&s| (s != set).then(|| s.wrapping_sub(set) & set));
    all.filter(|subset| subset.count_ones() == size).collect()
}

fn binomial(n: u32, k: u32) -> u128 {
    (0..k).fold(1, |ways, i| ways * u128::from(n.saturating_sub(i)) / u128::from(i + 1))
}

/// A random number below `limit`, by SplitMix64.
fn below(limit: usize, state: &mut u64) -> usize {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((mixed ^ mixed >> 31) % limit as u64) as usize
}

fn crc32(text: &str) -> u32 {
    let step = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    !text.bytes().fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(byte), step))
}

/// The header's fields, and the one subtotal of each unit. Damaged lines count for nothing.
fn read_checkpoints(paths: &[String]) -> (HashMap<&'static str, String>, Vec<u128>) {
    let read = |path: &String| fs::read(path).unwrap_or_else(|error| stop(2, &format!("{path}: {error}")));
    let bytes = paths.iter().map(read).collect::<Vec<_>>().join(&b'\n');
    let text = String::from_utf8_lossy(&bytes);
    let job = text.split_once("nqueens-checkpoint 1 ").and_then(|(_, rest)| rest.split_once(" shard="));
    let (job, _) = job.unwrap_or_else(|| stop(2, "this is no checkpoint of format 1"));
    let sound = text.lines().filter_map(|line| line.trim().rsplit_once(' '));
    let sound = sound.filter(|(record, crc)| format!("{:08x}", crc32(&format!("{job} {record}"))) == *crc);
    let records: Vec<Vec<&str>> = sound.map(|(record, _)| record.split(' ').collect()).collect();
    let of = |kind: &'static str, len: usize| records.iter().filter(move |it| it[0] == kind && it.len() == len);
    let dropped: BTreeSet<&str> = of("drop", 2).map(|it| it[1]).collect();
    let void: BTreeSet<&[&str]> = of("void", 5).filter(|it| !dropped.contains(it[4])).map(|it| &it[1..4]).collect();
    // A run that was caught in one error is trusted with no unit.
    let distrusted: BTreeSet<&str> = void.iter().map(|it| it[2]).chain(dropped).collect();

    let mut subtotals: BTreeMap<usize, u128> = BTreeMap::new();
    for record in of("unit", 5).filter(|it| !distrusted.contains(it[3])) {
        if *subtotals.entry(number(record[1])).or_insert(number(record[2])) != number(record[2]) {
            stop::<()>(1, &format!("runs disagree on unit {}", record[1]));
        }
    }
    let field = |key: &str| job.split(' ').find_map(|field| field.strip_prefix(key)?.strip_prefix('='));
    let header = HashMap::from(JOB.map(|key| (key, field(key).unwrap_or_default().to_owned())));
    let subtotal =
        |unit| subtotals.get(&unit).copied().unwrap_or_else(|| stop(1, &format!("unit {unit} has no subtotal")));
    let subtotals = (0..number(&header["units"])).map(subtotal).collect();
    (header, subtotals)
}

/// Each value of `key` in a line of JSON, without its quotes or brackets.
fn values<'a>(line: &'a str, key: &str) -> Vec<&'a str> {
    let value = |rest: &'a str| match rest.trim_start().strip_prefix(['"', '[']) {
        Some(rest) => rest.split(['"', ']']).next(),
        None => rest.split([',', '}']).next(),
    };
    line.split(&format!("\"{key}\":")).skip(1).filter_map(value).collect()
}

struct Tile {
    even_rows: Vec<u32>,
    odd_rows: Vec<u32>,
    window: u32,
    /// Sets of even columns, with a weight for each subset of the window.
    groups: Vec<(Vec<u32>, Vec<u8>)>,
    /// The light queens on odd rows, and so in odd columns.
    k: u32,
}

impl Tile {
    fn parse(line: &str, lines: u32) -> Option<Self> {
        let sets = |text: &str| text.split(',').map(number).collect::<Vec<u32>>();
        let list = |key: &str| values(line, key).first().map(|text| sets(text));
        let (even_rows, odd_rows, window) = (list("even_rows")?, list("odd_rows")?, list("odd_window")?[0]);
        let digits = |text: &str| text.bytes().map(|digit| digit.wrapping_sub(b'0')).collect::<Vec<u8>>();
        let weights = values(line, "weights").into_iter().map(digits);
        let groups: Vec<_> = values(line, "sets").into_iter().map(sets).zip(weights).collect();
        let k = odd_rows[0].count_ones();
        let even_k = k + lines.count_ones() % 2;
        let fit = |sets: &[u32], within: u32, k: u32| sets.iter().all(|s| s & !within == 0 && s.count_ones() == k);
        let is_sound =
            fit(&even_rows, lines & EVEN, even_k) && fit(&odd_rows, lines & ODD, k) && window & !(lines & ODD) == 0;
        let group_fits = |(sets, weights): &(Vec<u32>, Vec<u8>)| {
            fit(sets, lines & EVEN, even_k) && weights.len() == 1 << window.count_ones()
        };
        (is_sound && groups.iter().all(group_fits)).then_some(Self { even_rows, odd_rows, window, groups, k })
    }

    fn rows(&self) -> impl Iterator<Item = u32> {
        self.even_rows.iter().flat_map(|even| self.odd_rows.iter().map(move |odd| even | odd))
    }

    fn weight(&self, columns: u32) -> u128 {
        let window = (0..32).rev().filter(|line| self.window >> line & 1 == 1);
        let place = window.fold(0, |place, line| 2 * place + (columns >> line & 1) as usize);
        let listed = |sets: &[u32]| sets.iter().filter(|&&set| set == columns & EVEN).count() as u128;
        self.groups.iter().map(|(sets, weights)| listed(sets) * u128::from(weights[place])).sum()
    }

    /// The weights of all its terms together.
    fn total_weight(&self, lines: u32) -> u128 {
        let outside = (lines & ODD & !self.window).count_ones();
        let ways: Vec<u128> = (0..=self.k).rev().map(|rest| binomial(outside, rest)).collect();
        let odd =
            |(place, &weight): (usize, &u8)| ways.get(place.count_ones() as usize).unwrap_or(&0) * u128::from(weight);
        let group = |(sets, weights): &(Vec<u32>, Vec<u8>)| {
            sets.len() as u128 * weights.iter().enumerate().map(odd).sum::<u128>()
        };
        (self.even_rows.len() * self.odd_rows.len()) as u128 * self.groups.iter().map(group).sum::<u128>()
    }

    /// Its subtotal. The colours share no diagonal, so each is counted by itself.
    fn recount(&self, board: &[u32], lines: u32) -> u128 {
        let with_rows = |rows: u32| {
            let mut sum = 0;
            for even in self.groups.iter().flat_map(|(sets, _)| sets).collect::<BTreeSet<_>>() {
                let (mut light, mut dark) = (HashMap::new(), HashMap::new());
                place(board, [rows & EVEN, rows & ODD], *even, [0; 3], &mut light);
                place(board, [lines & !rows & ODD, lines & !rows & EVEN], !even & EVEN, [0; 3], &mut dark);
                let both = |(columns, ways): (&u32, &u128)| {
                    self.weight(*columns) * ways * dark.get(&(lines & !columns)).unwrap_or(&0)
                };
                sum += light.iter().map(both).sum::<u128>();
            }
            sum
        };
        thread::scope(|scope| {
            let threads: Vec<_> = self.rows().map(|rows| scope.spawn(move || with_rows(rows))).collect();
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|_| stop(2, "a thread failed"))).sum()
        })
    }
}

/// Tallies, by their columns, the ways to put a queen on each of `rows[0]` in the `even` columns
/// given, and on each of `rows[1]` in any odd column. `taken` has columns and both diagonals.
fn place(board: &[u32], rows: [u32; 2], even: u32, taken: [u64; 3], tally: &mut HashMap<u32, u128>) {
    let (row, allowed, rest) = match rows {
        [0, 0] => return *tally.entry(taken[0] as u32).or_default() += 1,
        [0, odd] => (odd.trailing_zeros(), ODD, [0, odd & (odd - 1)]),
        [first, odd] => (first.trailing_zeros(), even, [first & (first - 1), odd]),
    };
    let mut open = u64::from(board[row as usize] & allowed) & !(taken[0] | taken[1] >> row | taken[2] >> (31 - row));
    while open != 0 {
        let queen = open & open.wrapping_neg();
        place(board, rest, even, [taken[0] | queen, taken[1] | queen << row, taken[2] | queen << (31 - row)], tally);
        open ^= queen;
    }
}

/// Those of the square's eight symmetries that keep the board, as maps of terms.
fn symmetries(board: &[u32], lines: u32) -> Vec<impl Fn(Term) -> Term> {
    let n = board.len();
    let flip = move |flips: bool, set: u32| {
        if flips { (0..n).fold(0, |image, i| image | (set >> i & 1) << (n - 1 - i)) } else { set }
    };
    let lines_map = move |which: u8, (rows, columns): Term| {
        let (rows, columns) = (flip(which & 1 != 0, rows), flip(which & 2 != 0, columns));
        if which & 4 != 0 { (columns, rows) } else { (rows, columns) }
    };
    let is_open = |(row, column): Term| board[row.trailing_zeros() as usize] & column != 0;
    let squares = || (0..n * n).map(|square| (1 << (square / n), 1 << (square % n)));
    let keeps_board = |&which: &u8| squares().all(|it| is_open(it) == is_open(lines_map(which, it)));
    let as_map = |which: u8| {
        // If the light corner goes to a dark square, the colours swap their lines.
        let (row, column) = lines_map(which, (1, 1));
        let swapped = lines * ((row.trailing_zeros() + column.trailing_zeros()) % 2);
        move |term: Term| lines_map(which, (term.0 ^ swapped, term.1 ^ swapped))
    };
    (0..8).filter(keeps_board).map(as_map).collect()
}

fn main() {
    let (mut files, mut named, mut args) = (Vec::new(), BTreeSet::new(), env::args().skip(1));
    let (mut recounts, mut draws, mut seed) = (0, 100_000, u64::from(process::id()));
    while let Some(arg) = args.next() {
        let mut value = || args.next().unwrap_or_else(|| stop(2, USAGE));
        match &*arg {
            "--recount" => recounts = number(&value().replace("all", "9999999")),
            "--unit" => _ = named.insert(number::<usize>(&value())),
            "--orbits" => draws = number(&value()),
            "--seed" => seed = number(&value()),
            _ if arg.starts_with("--") => stop(2, USAGE),
            _ => files.push(arg),
        }
    }
    let [checkpoints @ .., _, units] = &files[..] else { stop(2, USAGE) };
    let (header, subtotals) = read_checkpoints(&files[..=checkpoints.len()]);
    let n: usize = Some(number(&header["n"])).filter(|&n| n <= 32).unwrap_or_else(|| stop(2, "n is above 32"));
    let (lines, random) = (((1u64 << n) - 1) as u32, &mut seed.clone());
    let mask = |row: &str| u32::from_str_radix(row, 16).unwrap_or_else(|_| stop(2, "the board is unreadable"));
    let board: Vec<u32> =
        if header["board"] == "open" { vec![lines; n] } else { header["board"].split(',').map(mask).collect() };
    if board.len() != n || named.last() >= Some(&subtotals.len()) || !header["plan"].starts_with("checkerboard-") {
        stop::<()>(2, "the board has other than n rows, there is no such unit, or the plan is no checkerboard");
    }
    while named.len() < recounts.min(subtotals.len()) {
        named.insert(below(subtotals.len(), random));
    }

    // A class has the terms with k light queens on odd rows: its choices of rows, and again of columns.
    let classes: Vec<_> =
        (0..=n as u32 / 2).map(|k| (subsets(lines & EVEN, k + n as u32 % 2), subsets(lines & ODD, k))).collect();
    let all_terms: u128 = classes.iter().map(|(even, odd)| (even.len() as u128 * odd.len() as u128).pow(2)).sum();
    let mut terms: Vec<Term> = Vec::new();
    for (even, odd) in &classes {
        if n <= SMALL {
            let sets = || even.iter().flat_map(|even| odd.iter().map(move |odd| even | odd));
            terms.extend(sets().flat_map(|rows| sets().map(move |columns| (rows, columns))));
        } else {
            let mut set = || even[below(even.len(), random)] | odd[below(odd.len(), random)];
            terms.extend((0..draws * odd.len() / (1 << (n / 2)) + 1).map(|_| (set(), set())));
        }
    }
    let maps = symmetries(&board, lines);
    let orbit = |term: Term| maps.iter().map(|map| map(term)).collect::<BTreeSet<Term>>();
    let firsts: BTreeSet<Term> = terms.into_iter().filter_map(|term| maps.iter().map(|map| map(term)).min()).collect();
    let mut watched: HashMap<u32, Vec<(u32, usize)>> = HashMap::new();
    for (number, &first) in firsts.iter().enumerate() {
        orbit(first).into_iter().for_each(|(rows, columns)| watched.entry(rows).or_default().push((columns, number)));
    }

    let open = || fs::File::open(units).unwrap_or_else(|error| stop(2, &format!("{units}: {error}")));
    let input: Box<dyn Read> = if units == "-" { Box::new(io::stdin()) } else { Box::new(open()) };
    let (mut weights, mut total_weight, mut seen) = (vec![0; firsts.len()], 0, vec![0; subtotals.len()]);
    for line in BufReader::new(input).lines() {
        let line = line.unwrap_or_else(|error| stop(2, &format!("{units}: {error}")));
        if line.trim().is_empty() {
            continue;
        } else if let Some(key) = JOB.iter().find(|&key| values(&line, key).concat().trim() != header[key]) {
            stop::<()>(2, &format!("the units are not those of {key}={}, as the checkpoint has it", header[key]));
        }
        let unit: usize = number(&values(&line, "unit").concat());
        let tile = Tile::parse(&line, lines).filter(|_| unit < seen.len());
        let tile = tile.unwrap_or_else(|| stop(1, &format!("unit {unit} is no tile of this board")));
        (seen[unit], total_weight) = (seen[unit] + 1, total_weight + tile.total_weight(lines));
        for &(columns, orbit) in tile.rows().filter_map(|rows| watched.get(&rows)).flatten() {
            weights[orbit] += tile.weight(columns);
        }
        if named.contains(&unit) && tile.recount(&board, lines) != subtotals[unit] {
            stop::<()>(1, &format!("unit {unit} has the subtotal {}, but its recount differs", subtotals[unit]));
        }
    }

    if let Some(unit) = seen.iter().position(|&times| times != 1) {
        stop::<()>(1, &format!("unit {unit} is given {} times", seen[unit]));
    } else if let Some((term, weight)) =
        firsts.iter().zip(weights).find(|&(&term, weight)| weight != orbit(term).len() as u128)
    {
        stop::<()>(1, &format!("the orbit of {term:?} has {} terms, but the weight {weight}", orbit(*term).len()));
    } else if total_weight != all_terms {
        stop::<()>(1, &format!("there are {all_terms} terms, but the weights add up to {total_weight}"));
    }
    let sum = subtotals.iter().try_fold(0u128, |sum, &subtotal| sum.checked_add(subtotal));
    println!("the {} subtotals add up to {}", subtotals.len(), sum.unwrap_or_else(|| stop(1, "the sum overflows")));
    let which = if n <= SMALL { "all" } else { "a sample of" };
    println!("the weights add up to the {all_terms} terms, and are right for {which} {} orbits", firsts.len());
    println!("{} units were recounted, and agree; the others are taken on trust (seed {seed})", named.len());
}
