//! Reading what solvers and languages print, and never passing a damaged placement in silence.

mod common;

use nqueens::{Board, Input, Placement};
use proptest::prelude::*;

/// Writes solution number `k`, from 1, whose columns count from 1.
type Form = fn(usize, &[u32]) -> String;

fn each(columns: &[u32], gap: &str, write: impl Fn(usize, u32) -> String) -> String {
    Vec::from_iter((1..).zip(columns).map(|(row, &column)| write(row, column))).join(gap)
}

fn list(columns: &[u32], gap: &str) -> String {
    each(columns, gap, |_, column| column.to_string())
}

/// `line` gets each row's number and its squares.
fn grid(
    columns: &[u32],
    [queen, open, gap]: [&str; 3],
    line: impl Fn(usize, String) -> String,
) -> String {
    let squares = |at: u32| {
        Vec::from_iter(
            (1..=columns.len() as u32).map(|column| if column == at { queen } else { open }),
        )
        .join(gap)
    };
    each(columns, "", |row, column| line(row, squares(column)))
}

fn plain(columns: &[u32], marks: [&str; 3]) -> String {
    grid(columns, marks, |_, squares| squares + "\n")
}

fn axis(size: usize) -> String {
    list(&Vec::from_iter(0..size as u32), " ")
}

fn literals(columns: &[u32], gap: &str) -> String {
    let size = columns.len() as u32;
    each(columns, gap, |row, at| {
        let literal = |column: u32| {
            format!("{}{}", if column == at { "" } else { "-" }, (row as u32 - 1) * size + column)
        };
        Vec::from_iter((1..=size).map(literal)).join(" ")
    })
}

fn facts(columns: &[u32], gap: &str) -> String {
    each(columns, gap, |row, column| format!("queen({row},{column})"))
}

/// As NumPy's `savetxt` writes a number.
fn scientific(number: f64) -> String {
    format!("{number:.18e}").replace('e', "e+0")
}

const FORMS: &[Form] = &[
    // Headings, prompts and statistics.
    |k, q| {
        format!("Solution {k}, time = 0.00{k} s\n{}\n  conflicts : 31\n", plain(q, ["Q", "_", " "]))
    },
    |k, q| format!("Board {k} of size {}:\n{}----------", q.len(), plain(q, ["Q", ".", " "])),
    |k, q| format!("{k}.\n{}", plain(q, ["Q", "-", " "])),
    |k, q| format!("{k}\n{}", plain(q, ["Q", ".", ""])),
    |k, q| format!("#{k}\n{}", list(q, " ")),
    |k, q| format!("=== {k} ===\n{}", list(q, " ")),
    |k, q| format!("{k}) {}", list(q, ", ")),
    |k, q| format!("{k:>3}      {}", list(q, " ")),
    |k, q| format!("Solution {k} [{}] (0.01 s)", list(q, ", ")),
    |k, q| format!("Solution {k}: {}\nso far 1,234,567 nodes", list(q, "")),
    |_, q| format!("{}\n{}", q.len(), list(q, " ")),
    |_, q| format!("?- queens({}, Qs).\nQs = [{}] ;\nfalse.", q.len(), list(q, ", ")),
    |_, q| format!(";  N = {}, Qs = [{}]\n;  ... .", q.len(), list(q, ",")),
    |_, q| format!("Q = [{}] ? ;", list(q, ",")),
    |_, q| format!(">>> solve({})\n({})", q.len(), list(q, ", ")),
    |_, q| format!("\x1b[32m{}\x1b[0m", list(q, " ")),
    // Facts, assignments and models.
    |k, q| format!("Answer: {k} (Time: 0.003s)\nrow(1) {}\nModels : {k}+", facts(q, " ")),
    |_, q| format!("{}.\n", facts(q, ".\n")),
    |_, q| {
        format!("{{\"Witness\": {{\n\"Value\": [\"{}\"],\n\"Time\": 0.25}}}}", facts(q, "\",\n\""))
    },
    |_, q| format!("[{}]", each(q, ", ", |row, column| format!("Q_{row} = {column}"))),
    |_, q| format!("{}\n", each(q, "\n", |row, column| format!("q[{}] = {column}", row - 1))),
    |_, q| {
        format!(
            "sat\n(\n{}\n)",
            each(q, "\n", |row, column| format!("  (define-fun q{row} () Int\n    {column})"))
        )
    },
    |_, q| format!("{{{}}}", each(q, ", ", |row, column| format!("{}: {}", row - 1, column - 1))),
    |_, q| format!("{{{}}}", each(q, ", ", |row, column| format!("'Q{row}': {column}"))),
    |_, q| format!("{{{}}}", each(q, ", ", |row, column| format!("\"{row}\": {column}"))),
    |_, q| {
        format!(
            "[{}]",
            each(q, ", ", |row, column| format!("{{\"row\": {row}, \"col\": {column}}}"))
        )
    },
    |_, q| {
        format!("{}\n", each(q, "\n", |row, column| format!("Queen at row {row}, column {column}")))
    },
    |_, q| {
        format!(
            "{}\n",
            each(q, "\n", |row, column| format!(
                "x[{row},{column}] = 1.0\nx[{row},{}] = 0.0",
                column % 2 + 1
            ))
        )
    },
    |_, q| format!("S = [{}]", each(q, ", ", |row, column| format!("{row}/{column}"))),
    |_, q| format!("c 12 34 56 78 restarts\ns SATISFIABLE\nv {} 0", literals(q, "\nv ")),
    |_, q| format!("SAT\n{} 0", literals(q, " ")),
    // Arrays.
    |_, q| format!("array([{}], dtype=int64)", list(q, ", ")),
    |_, q| each(q, " ", |_, column| scientific(column.into())),
    |_, q| each(q, "", |_, column| scientific((column - 1).into()) + "\n"),
    |_, q| plain(q, [&scientific(1.0), &scientific(-0.0), ","]),
    |_, q| format!("q = array1d(1..{}, [{}]);\n----------", q.len(), list(q, ", ")),
    |_, q| {
        format!("array([{}])", grid(q, ["1.", "0.", ", "], |_, squares| format!("[{squares}],\n")))
    },
    |_, q| {
        format!(
            "b = [|{}|];",
            grid(q, ["true", "false", ", "], |_, squares| format!(" {squares}\n |"))
        )
    },
    |_, q| format!("[{}]", grid(q, ["1", "0", " "], |_, squares| squares + "; ")),
    |_, q| format!("[{}]", each(q, ", ", |_, column| format!("np.int64({column})"))),
    |_, q| {
        format!("Array\n(\n{}\n)", each(q, "\n", |row, column| format!("  [{row}] => {column}")))
    },
    |_, q| grid(q, [" Q ", "   ", "|"], |row, squares| format!(" +---+---+\n{row}|{squares}|\n")),
    |_, q| format!("```txt\n{}```", plain(q, ["Q", ".", " "])),
    |_, q| format!("List({})", list(q, ", ")),
    |_, q| format!("[1] {}", list(q, " ")),
    |k, q| format!("[[{k}]]\n[1] {}\n[4] {}\n", list(&q[..3], " "), list(&q[3..], " ")),
    |_, q| {
        format!(
            "  [,1] [,2]\n{}",
            grid(q, ["1", "0", "  "], |row, squares| format!("[{row},] {squares}\n"))
        )
    },
    |_, q| grid(q, ["1", "0", " "], |_, squares| squares + " "),
    // Grids.
    |_, q| plain(q, ["*", ".", ""]),
    |_, q| plain(q, ["Q", "o", ""]),
    |_, q| plain(q, ["Q", "*", " "]),
    |_, q| plain(q, ["O", "X", " "]),
    |_, q| plain(q, ["#", ".", ""]),
    |_, q| plain(q, ["👑", "⬜", ""]),
    |_, q| plain(q, ["[Q]", "[ ]", ""]),
    |_, q| {
        format!(
            "-------\n{}",
            grid(q, ["'Q'", "'#'", ",\n"], |_, squares| format!("[\n{squares}\n]\n"))
        )
    },
    |_, q| grid(q, [" Q ", "   ", "|"], |_, squares| format!("  --- --- ---\n |{squares}|\n")),
    |_, q| grid(q, [" * ", "   ", "│"], |_, squares| format!("├───┼───┤\n│{squares}│\n")),
    |_, q| {
        format!(
            "{}{}\n",
            grid(q, ["&", ".", " "], |row, squares| format!("{squares} {}\n", q.len() - row)),
            axis(q.len())
        )
    },
    |_, q| {
        format!(
            "  {}\n{}",
            axis(q.len()),
            grid(q, ["1", "0", " "], |row, squares| format!("{} {squares}\n", row - 1))
        )
    },
    |_, q| {
        format!(
            "{}  a b c d",
            grid(q, ["Q", ".", " "], |row, squares| format!(
                "{0} | {squares} | {0}\n",
                q.len() + 1 - row
            ))
        )
    },
    |_, q| {
        grid(q, ["Q", ".", " "], |row, squares| {
            format!("{} {squares}\n", char::from(b'@' + row as u8))
        })
    },
];

fn solutions(size: usize) -> Vec<Placement> {
    nqueens::list(&Board::new(size).unwrap()).take(3).collect()
}

fn written(form: Form, solutions: &[Placement]) -> Vec<String> {
    (1..)
        .zip(solutions)
        .map(|(k, solution)| form(k, &Vec::from_iter(solution.columns())) + "\n")
        .collect()
}

fn read(text: &str) -> Result<(Vec<Placement>, Vec<usize>), String> {
    let mut placements = Vec::new();
    let skipped = Input::new(text).placements(|reading| placements.push(reading.placement));
    Ok((placements, skipped.map_err(|error| error.to_string())?))
}

#[test]
fn every_form_gives_its_solutions() {
    let mut misread = Vec::new();
    for &form in FORMS {
        let wrong = [4, 5, 8, 9].into_iter().map(solutions).find_map(|solutions| {
            let text = written(form, &solutions).concat();
            let found = read(&text).map(|(placements, _)| placements);
            (found.as_ref() != Ok(&solutions))
                .then(|| format!("{text}{:?}", found.map(|found| found.len())))
        });
        misread.extend(wrong);
    }
    assert!(misread.is_empty(), "{}", misread.join("\n\n"));
}

#[test]
fn an_exponent_is_read_only_in_a_whole_number() {
    let large = nqueens::find(1200).unwrap().unwrap();
    let columns = Vec::from_iter(large.columns());
    let text = each(&columns, " ", |_, column| scientific(column.into()));
    assert_eq!(read(&text), Ok((vec![large], vec![])));

    for wrong in [1.5, -1.0] {
        let error = read(&[2.0, 4.0, wrong, 3.0].map(scientific).join(" ")).unwrap_err();
        assert!(error.contains("is no column"), "{error}");
    }
}

#[test]
fn a_table_of_solutions_is_not_one_board() {
    let tables = [
        "[2 4 1 3; 3 1 4 2]",
        "all = [\n  2 4 1 3;\n  3 1 4 2];",
        "[2 4 1 3\n 3 1 4 2]",
        "   0  1  2  3\n0  1  3  0  2\n1  2  0  3  1",
        ",0,1,2,3\n0,1,3,0,2\n1,2,0,3,1",
        "q1,q2,q3,q4\n2,4,1,3\n3,1,4,2",
        "List(List(2, 4, 1, 3), List(3, 1, 4, 2))",
        "1\n2 4 1 3\n2\n3 1 4 2",
        "Q(4) = 2\n2413\n3142\nSteps to solution: 1342",
        "(array([0, 1, 2, 3]), array([1, 3, 0, 2]))\n[[-0. -0. 1. -0.]\n[1. -0. 0. 0.]\n[0. 0. 0. 1.]\n[0. 1. 0. -0.]]",
        "x[0,1] 1\nx[0,2] 0\nx[1,3] 0.99999\nx[2,0] 1\nx[3,2] 1\n\n3 1 4 2",
        "2 4 1 3 \n3 1 4 2 \n[1] 2",
        "     [,1] [,2] [,3] [,4]\n[1,] 2 4 1 3\n[2,] 3 1 4 2",
        "SOLN  COLUMN\n #    1 2 3 4\n\n 1    2 4 1 3\n 2    3 1 4 2",
    ];
    for table in tables {
        assert_eq!(read(table).map(|(placements, _)| placements), Ok(solutions(4)), "{table}");
    }
}

#[test]
fn a_grid_in_other_marks_is_no_closing_line() {
    let (placements, skipped) =
        read(&format!(".Q..\n...Q\nQ...\n..Q.\n\n{}", "Qooo\n".repeat(4))).unwrap();
    assert_eq!(
        (Vec::from_iter(placements.iter().map(Placement::is_solution)), skipped),
        (vec![true, false], vec![])
    );
}

proptest! {
    #![proptest_config(common::seeded(5_000))]

    /// Damage may leave a placement as it was, as in a label. Otherwise something must show.
    #[test]
    fn damage_never_passes_in_silence(
        form in 0..FORMS.len(),
        size in 5..=9usize,
        which in 0..3usize,
        at in any::<prop::sample::Index>(),
        cut in 0..3usize,
        slip in "[0-9a-zQ.*#?_ ,;:=()\\[\\]\n-]{0,2}",
    ) {
        let solutions = solutions(size);
        let mut parts = written(FORMS[form], &solutions);
        let mut skipped_anyway = read(&parts.concat()).unwrap().1.len();
        let mut letters = Vec::from_iter(parts[which].chars());
        let at = at.index(letters.len());
        if letters.splice(at..letters.len().min(at + cut), slip.chars()).any(|lost| lost == '\n') {
            // It may have joined a heading, which is counted.
            skipped_anyway = 0;
        }
        parts[which] = String::from_iter(letters);

        let mut readings = Vec::new();
        let Ok(skipped) = Input::new(parts.concat()).placements(|reading| readings.push(reading)) else { return Ok(()) };
        let kind = |reading: &nqueens::Reading| (reading.placement.size(), reading.counts_from_zero());
        let shows = skipped.len() > skipped_anyway
            || readings.iter().any(|reading| !reading.placement.is_solution() || kind(reading) != kind(&readings[0]));
        let is_whole = readings.iter().map(|reading| &reading.placement).eq(&solutions);
        prop_assert!(shows || is_whole, "{}", parts.concat());
    }
}
