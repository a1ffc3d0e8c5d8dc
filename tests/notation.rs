//! Reading and writing placements and boards.

mod common;

use nqueens::{Board, Error, Input, Notation, Picture, Placement, Square};
use proptest::prelude::*;

const NOTATIONS: [Notation; 7] = [
    Notation::List,
    Notation::Board,
    Notation::Matrix,
    Notation::Pairs,
    Notation::Chess,
    Notation::Fen,
    Notation::Json,
];

fn read(bytes: &[u8]) -> Result<(Vec<Placement>, Vec<usize>), Error> {
    let mut placements = Vec::new();
    let skipped = Input::read(bytes)?.placements(|reading| placements.push(reading.placement))?;
    Ok((placements, skipped))
}

/// The same text as other people and programs would save it.
fn copies(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let texts = [
        text.to_owned(),
        format!("\u{feff}{text}\n"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\n{}\n\n", text.replace('\n', "  \n\n")),
        format!("My queens, 2026\n======\n{text}\nThat is all"),
        text.to_uppercase(),
        text.to_lowercase(),
    ];
    let encodings = [
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    texts.into_iter().map(String::into_bytes).chain(encodings).collect()
}

#[track_caller]
fn assert_reads(text: &str, expected: &[[u32; 4]]) {
    let expected: Vec<_> =
        expected.iter().map(|&columns| Placement::from_columns(columns).unwrap()).collect();
    for copy in copies(text) {
        let found =
            read(&copy).map(|(placements, _)| placements).map_err(|error| error.to_string());
        assert_eq!(found.as_ref(), Ok(&expected), "{:?}", String::from_utf8_lossy(&copy));
    }
}

#[test]
fn one_placement_reads_in_every_form_that_people_write() {
    let forms = [
        "2 4 1 3",
        "2,4,1,3,,",
        "2;4;1;3",
        "2\t4\t1\t3",
        "2-4-1-3",
        "2413",
        "1302",
        "{ 1, 3, 0, 2 }",
        "\"2\",\"4\",\"1\",\"3\"",
        "[2. 4. 1. 3.]",
        "2\n4\n1\n3",
        "[\n2,\n4,\n1,\n3\n]",
        "Solution 1: 2 4 1 3",
        "1. 2 4 1 3",
        "q = [2, 4, 1, 3];",
        "1,2 2,4 3,1 4,3",
        "row,column\n4,3\n1,2\n2,4\n3,1",
        "[(0, 1), (1, 3),\n(3, 2), (2, 0)]",
        "a2b4c1d3",
        "Qb4, Qd3, a2 c1",
        "a2\nb4\nc1\nd3",
        "1Q2/3Q/Q3/2Q1",
        "1Q2/3Q/Q3/2Q1 w - - 0 1",
        ".Q..\n...Q\nQ...\n..Q.",
        ".Q.. ...Q Q... ..Q.",
        "- X - -\n- - - X\nX - - -\n- - X -",
        "x ♛ x x\nx x x ♛\n♛ x x x\nx x ♛ x",
        ",Q,,\n,,,Q\nQ,,,\n,,Q,",
        "+-+-+-+-+\n| |Q| | |\n| | | |Q|\n+-+-+-+-+\n|Q| | | |\n| | |Q| |",
        "0100\n0001\n1000\n0010",
        "[[0 1 0 0]\n [0 0 0 1]\n [1 0 0 0]\n [0 0 1 0]]",
        "0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0",
        "{\n \"n\": 4,\n \"columns\": [\n  2,\n  4,\n  1,\n  3\n ]\n}",
    ];
    for form in forms {
        assert_reads(form, &[[2, 4, 1, 3]]);
    }
}

#[test]
fn several_placements_are_told_apart() {
    let forms = [
        "2413\n3142",
        "Solution 1: 2413\nSolution 2: 3142\nTotal: 1234",
        "[[2,4,1,3],[3,1,4,2]]",
        "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]",
        "[[[1,2],[2,4],[3,1],[4,3]],[[1,3],[2,1],[3,4],[4,2]]]",
        "1 2\n2 4\n3 1\n4 3\n\n1 3\n2 1\n3 4\n4 2",
        "2 4 1 3\nc4 a3 d2 b1",
        "r1,r2,r3,r4\n2,4,1,3\n3,1,4,2",
        "id;row 1;row 2;row 3;row 4;seconds;notes\n1;2;4;1;3;7;\n2;3;1;4;2;9;seen 3 times",
        "a,b,c,d,remarks\n2,4,1,3,\"checked, twice\"\n3,1,4,2,",
        "2,4,1,3,checked\n3,1,4,2,by hand",
    ];
    for form in forms {
        assert_reads(form, &[[2, 4, 1, 3], [3, 1, 4, 2]]);
    }
    assert_eq!(read(b"Title\n\n2413\nFound 1 in all\n").unwrap().1, [1, 4]);
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(
    result: Result<T, Error>,
    expected_line: usize,
    expected: &str,
) {
    let Err(Error::Unreadable { line, cause, .. }) = &result else { panic!("{result:?}") };
    assert!(*line == expected_line && cause.contains(expected), "{result:?}");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line() {
    let cases = [
        ("", 1, "nothing to read"),
        ("Just words", 1, "'Just'"),
        ("r1,r2,r3,r4,notes\n2,4,1,3,ok\n3,1,,2,ok", 3, "empty"),
        ("r1,r2,r3,r4\n2,4,1,3\n3,1,4,", 3, "empty"),
        ("2,4,1,3,None\n3,1,4,2,None", 1, "'None'"),
        ("2\0 \x004\0 \x001\0 \x003\0", 1, "UTF-16 with no byte-order mark"),
        ("2 4 1 3\n1 2 three four", 2, "'three'"),
        ("2 4 1 3\nSolution 2: 3 l 4 2", 2, "'Solution'"),
        ("2413\n314", 2, "stands alone"),
        ("queen(1,2).\ngueen(2,4).\nqueen(3,1).", 2, "'gueen'"),
        ("[2,\noops\n1,\n3]", 2, "'oops'"),
        (".Q..\n...Q\nQ.z.\n..Q.", 3, "a queen or an open square"),
        ("-1 2 -3 -4 -5 0", 1, "1 to n²"),
        ("{\"a\":[1,1,1],\"a\":[2,4,1,3]}", 1, "repeated"),
        ("\n{\"columns\": [2,4,1,3}", 2, "JSON"),
        ("2 4 l 3\n3 1 4 2", 1, "'l'"),
        ("2 4 x 3\n3 1 4 2", 1, "'x' is no column"),
        ("2 4 1x 3", 1, "'x' is no column"),
        ("2 4 1 3\n3 1 4 -2", 2, "'-2'"),
        ("NaN;4;1;3\n3;1;4;2", 1, "'NaN'"),
        ("15863724\n1586372x", 2, "'1586372x'"),
        ("a2b4c1d3\na2b4c1d", 2, "'a2b4c1d'"),
        ("{\"n\":8,\"columns\":[2,4,1,3]}", 1, "given as 8"),
        ("2,4,,1,3", 1, "empty"),
        ("[2,4,,1,3]", 1, "empty"),
        ("{\"solutions\":[[2,4,1,3]],\"n\":5}", 1, "given as 5"),
        ("board(5). queen(1,2). queen(2,4). queen(3,1). queen(4,3).", 1, "given as 5"),
        ("q = array1d(1..5, [2,4,1,3]);", 1, "given as 5"),
        ("2413\n1Q2/3Q/Q3/2Q1 Q3/Q3/Q3/Q3", 2, "is no column"),
        ("Solution 1: 1234 Solution 2: 3142", 1, "'Solution'"),
        ("Solution 1: 2 4 1 3\nSolution 2: 3 1", 2, "'Solution'"),
        ("q1 = 2\nq2 = 4\nq3 = 1\nq4 = 3\nq5 = -1", 5, "'='"),
        ("-Q--\n---Q\n----\nQ---\n--Q-", 5, "rectangle of 1 × 4"),
        ("2 4 1 3\n2 5 1 3", 2, "5 is off the board"),
        ("0 4 1 3", 1, "4 is off the board"),
        ("2 99999999999 1", 1, "off the board"),
        ("a1 b9 c2", 1, "b9 is off the board"),
        (".Q..\n...\nQ...\n..Q.", 2, "3 squares"),
        (".Q..\n...Q\nQ...", 3, "rectangle of 3 × 4"),
        ("Q\nQ\nQ\nQ", 2, "one square"),
        ("Q..\n..x\n...", 2, "no queen attacks 2,3"),
        ("1Q2/3Q/Q2/2Q1", 1, "3 squares"),
        ("1K2/3Q/Q3/2Q1", 1, "no queen"),
        ("[2, 4, 1, 3", 1, "still open"),
        ("2 4 1 3]", 1, "was not opened"),
        ("2 4 1 3\n\x00\x01", 2, "binary"),
        (&format!("{}1{}", "{\"a\":".repeat(99), "}".repeat(99)), 1, "nest"),
        (&"[".repeat(1_000_000), 1, "nest"),
    ];
    for (text, line, cause) in cases {
        assert_refused(read(text.as_bytes()), line, cause);
    }
    assert_refused(Input::read(std::io::repeat(0)), 1, "binary");
}

#[test]
fn a_list_that_only_seems_off_the_board_is_refused_by_its_true_cause() {
    let cases = [
        ("1 5 8 6\n3 7 2 4", 1, "wrapped"),
        ("0, 4, 7,\n5, 2, 6,\n1, 3\nTotal: 92", 1, "wrapped"),
        ("2 4 1 3\nSolution 2: 1 5 8 6 3 7 2\n4\n2 4 1 3", 2, "wrapped"),
        ("2413, 3142", 1, "run of digits"),
        ("Found\n[02413, 03142, 13024]", 2, "run of digits"),
        ("2 5 1 3\n4 2 1 3", 1, "5 is off the board"),
        ("1 5 8 6\n3 7 2 9", 1, "5 is off the board"),
        ("(1,2) (3,4)", 1, "4 is off the board"),
        ("1500 2600 3700", 1, "1500 is off the board"),
    ];
    for (text, line, cause) in cases {
        assert_refused(read(text.as_bytes()), line, cause);
    }
    let in_brackets = read(b"[1 5 8 6\n3 7 2 4]").unwrap().0;
    assert_eq!(in_brackets, [Placement::from_columns([1, 5, 8, 6, 3, 7, 2, 4]).unwrap()]);
}

#[test]
fn another_layout_is_named_only_on_request_and_only_if_it_has_the_size() {
    let pairs = Input::new("Pairs\n1 2 2 4 3 1 4 3");
    assert_eq!(pairs.placements(drop).unwrap(), [1]);
    for size in [None, Some(4)] {
        assert_refused(pairs.check_unambiguous(size), 2, "as pairs");
    }
    assert!(pairs.check_unambiguous(Some(8)).is_ok());
    // As rows and columns these are a solution too, but they are valid as they stand.
    assert!(Input::new("1 3 5 2 4\n1 4 2 5 3").check_unambiguous(None).is_ok());
}

#[test]
fn a_board_reads_from_a_grid_or_csplib() {
    let board = Board::new(4)
        .unwrap()
        .with_queen(Square::new(1, 2))
        .unwrap()
        .with_block(Square::new(4, 3))
        .unwrap();
    let forms = [
        ".Q..\n....\n....\n..#.",
        "x, 1, x, x\nx, x, x, 0\n0, x, 0, x\n0, x, #, 0",
        "-Q--\n----\n----\n--#-",
        "% mine\nboard(4).\nqueen(1,2). block(4,3).",
        "n = 4;\ninit = [(0,1)];\nblocks = [(4,3)];",
        "language ESSENCE' 1.0\nletting n be 4 $ size\nletting init = [[0,1]]\nletting blocks = [\n[4, 3]\n]",
    ];
    for copy in forms.into_iter().flat_map(copies) {
        assert_eq!(
            Input::read(&copy[..]).unwrap().board().unwrap().0,
            board,
            "{:?}",
            String::from_utf8_lossy(&copy)
        );
    }
}

#[test]
fn a_doubtful_board_is_refused_with_its_line() {
    let cases = [
        ("x..\n...\n...", 1, "write Q or #"),
        ("................", 1, "rectangle of 1 × 16"),
        ("2 0 0 3", 1, "no board"),
        ("..\n..\n\n..\n..", 4, "second board"),
        (&format!("{}\n", ".".repeat(33)).repeat(33), 1, "0 to 32"),
        ("letting n = 4\nletting init = [[0,1],\n[4,0]]", 3, "counts from 0"),
        ("letting n = 4\nletting blocks = [[0,1]]", 2, "counts from 1"),
        ("letting n = 4\nletting blocks = [[1,2,3],[4]]", 2, "[row, column]"),
        ("letting n = 4\nletting blocks = [[1,2],", 2, "whole list"),
        ("letting n = 4\nletting blocks = [[1,2]]\n[3,4]", 2, "one whole list"),
        ("letting n = 4\nletting block = [[1,2]]", 2, "unknown"),
        ("letting n = 4\nleting blocks = [[1,2]]", 2, "letting"),
        ("letting init = [[1,2]]", 1, "missing"),
        ("letting n = 4\n.Q..\n....\n....\n....", 2, "no part"),
        ("letting n = 8\nqueen at d4", 2, "no part"),
        ("....\n....\n....\n....\nblock b4", 5, "'block'"),
        ("board(8).\n%* c *% queen(1,1).", 2, "no part"),
        ("board(4). board(8). queen(1,1).", 1, "repeated"),
        ("letting n = 8\ninit = (3,3),(4,1)", 2, "[row, column]"),
        ("letting n = 8\nletting init = [[3,3]],\n(4,1)", 2, "one whole list"),
        ("letting n = 8\nand a queen at 4,1", 2, "no part"),
        ("n = 5;\nrow = [2,4];\ncol = [4,2];", 2, "'row' is unknown"),
        ("n = 5\ndiags = [[2,1]]", 2, "'diags' is unknown"),
        ("board(5).\nwall(1,2).\nblock(2,2).", 2, "'wall' is unknown"),
        ("*...\n....\n....\n....", 1, "a queen or a blocked square"),
        ("....\n....\n....\n....\nwith a queen on 2,3", 5, "'with'"),
    ];
    for (text, line, cause) in cases {
        assert_refused(Input::new(text).board(), line, cause);
    }
}

fn written(placements: &[Placement], notation: Notation) -> String {
    placements
        .iter()
        .map(|placement| format!("{}\n", notation.display(placement).unwrap()))
        .collect()
}

#[test]
fn every_listing_and_every_found_solution_reads_back() {
    let listings = [1, 4, 5, 6, 8].map(|size| nqueens::list(&Board::new(size).unwrap()).collect());
    let found = (4..=40).chain([1000]).map(|size| vec![nqueens::find(size).unwrap().unwrap()]);
    for placements in listings.into_iter().chain(found) {
        for notation in NOTATIONS
            .into_iter()
            .filter(|notation| notation.check_size(placements[0].size()).is_ok())
        {
            assert_eq!(
                read(written(&placements, notation).as_bytes()).unwrap(),
                (placements.clone(), vec![]),
                "{notation:?}"
            );
        }
    }
}

fn permutation() -> impl Strategy<Value = Placement> {
    let columns = (3..=26u32).prop_flat_map(|size| Just(Vec::from_iter(1..=size)).prop_shuffle());
    columns.prop_map(|columns| Placement::from_columns(columns).unwrap())
}

proptest! {
    #![proptest_config(common::seeded(300))]

    #[test]
    fn every_notation_reads_back_what_it_wrote(placements in prop::collection::vec(permutation(), 1..4)) {
        for notation in NOTATIONS {
            prop_assert_eq!(&read(written(&placements, notation).as_bytes())?.0, &placements, "{:?}", notation);
        }
    }

    #[test]
    fn a_drawn_board_reads_back(size in 1..=32u32, marks in prop::collection::vec((0..32u32, 0..32u32, any::<bool>()), 0..9), attacks: bool) {
        let marks: std::collections::BTreeMap<_, _> = marks.iter().map(|&(row, column, is_queen)| (Square::new(row % size + 1, column % size + 1), is_queen)).collect();
        let board = marks.into_iter().try_fold(Board::new(size as usize)?, |board, (square, is_queen)| if is_queen { board.with_queen(square) } else { board.with_block(square) })?;
        prop_assert_eq!(Input::new(Picture::of_board(&board).attacks(attacks).to_string()).board()?.0, board);
    }
}

proptest! {
    #![proptest_config(common::seeded(5_000))]

    #[test]
    fn any_bytes_give_a_result_or_an_error_with_a_line(
        bytes in prop_oneof![
            prop::collection::vec(any::<u8>(), 0..40),
            "([0-4 ,.Qx#/\n\r:=\"\\[\\](){}|a-c♛é$-]|letting |n=3\n|init |blocks | w |4294967295|10){0,24}".prop_map(String::into_bytes),
        ]
    ) {
        for result in [read(&bytes).map(drop), Input::read(&bytes[..]).and_then(|input| input.board()).map(drop)] {
            prop_assert!(matches!(result, Ok(()) | Err(Error::Unreadable { line: 1.., .. })), "{:?}", result);
        }
        let square = Square::parse(&String::from_utf8_lossy(&bytes), 8);
        prop_assert!(square.is_err() || square.is_ok_and(|square| square.row <= 8 && square.column <= 8));
    }
}
