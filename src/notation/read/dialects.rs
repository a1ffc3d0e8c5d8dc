//! Rewriting what programs print as plain lists, pairs and grids. Every line keeps its number.
//!
//! In the result `¶` begins a heading, `«3,5»` gives a variable and its value, `¬` ends a row, `§8`
//! states n until the next `§`, and `¤` stands for something that says nothing, so that its line is not blank.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex, Replacer};

use super::refusal::{Result, line_of};
use super::tokens::compile;

/// In order: the text that a rule applies to, what to find in that (or all of it), and what to put.
#[rustfmt::skip]
const RULES: &[(&str, &str, &str)] = &[
    // Colours, and blanks in disguise.
    (r"\x1b\[[\d;]*m|\u{fe0f}", "", ""),
    (r"[\u{a0}\u{202f}\u{feff}\u{200b}\x1a]|(\d)\u{fffd}", "", "$1 "),
    // Whole numbers from NumPy's `savetxt`, where the exponent says how many decimals belong to them.
    (r"(?:-(0)|\b(\d))\.(?:0{18}e\+00|(\d)0{17}e\+01|(\d\d)0{16}e\+02|(\d{3})0{15}e\+03|(\d{4})0{14}e\+04|(\d{5})0{13}e\+05|(\d{6})0{12}e\+06)\b", "", "$1$2$3$4$5$6$7$8"),
    // SMT's (define-fun Q_3 () Int 5), whose last line looks like a number's.
    (r"\(define-fun\h+[a-z_]+(\d+)\h+\(\)\h+int(\s+)(\d+)\)", "", "«$1,$3»$2¤"),
    (r"(\()model\b|\bnp\.\w+\((\d+)\)", "", "$1$2"),
    (r"\([a-z]_?(\d+) (\d+)\)", "", "«$1,$2»"),
    // A bullet, and a 2 × 2 grid whose row would pass for a solution's number.
    (r"^\h*[-*+•]\h+([\[({]\h*[\d\[(]|[1-9]\d*([\h,]+\d+){3}|0([\h,]+[1-9]\d*){3})", "", "$1"),
    (r"\A\s*[#01.q]\h+[#01.q]\h*\n\s*[#01.q]\h+[#01.q]\s*\z", r"#\h+", "#,"),
    // Prompts, comments, and a solution's number on a line of its own.
    (r"^\h*(```|\|?\h*\?-|(%+|\$|>>+|//|in \[\d+\]:)\h*[a-z]{2}|;\h*\.\.\.|#\h+1\h+2\h+3|q[01][,;\t]q[12])", "", "¶$0"),
    (r"^\h*(#\h*\d+:?|\d+[):]|[-=*#~]{2,}\h+#?\d+\h+[-=*#~]{2,}|true|false)\h*$", "", "¶$0"),
    (r"^\h*([2-9]x\d|([2-9]|\d\d+) [x×] \d+)\h*$|^\[\[\d+\]\]\s+\[,?1\]", "", "¶$0"),
    (r"^\h*\d+\.\h*\n\s*[^\na-pr-z]{4,}$|^1\h*(\n\h*|\n.*(\d\h\d|[^\d\s]).*)+\n2\h*$", "", "¶$0"),
    (r"^\h*\d+[.)]\h+([^.\n]{4,})$", "", "$1"),
    (r"(^\h*\d+(\t|\h{3,})\d+( \d+){3,}\h*$\n*){2,}", r"^\h*\d+", ""),
    (r"[a-z][:=]?\h+\d{1,3}(,\d{3})+\h*$|(^|\h)\d{1,3}(,\d{3})+\h+[a-z]{2}", ",", ""),
    (r"^(\h*[a-z]+\h+#?\d+)\h+[-–]\h", "", "$1: "),
    // Empty cells beside a label. They overlap, so it takes two passes.
    (r"^\h*\w+\h*\|(\h*[^\s|]?\h*\|){3,}\h*\w*\h*$", r"\|\h+\|", "|.|"),
    (r"^\h*\w+\h*\|(\h*[^\s|]?\h*\|){3,}\h*\w*\h*$", r"\|\h+\|", "|.|"),
    // The labels of columns, and those of rows in pandas, NumPy's `where` and R.
    (r"^[\h,]+(0[\h,]+1[\h,]+2[\d\h,]*|row[\h,]+col\w*)\n0[\h,].*(\n\d+[\h,].*)+", r"\A.*|^\d+[\h,]", "¤"),
    (r"(\()array\(\[0, 1, 2, 3[\d, ]*\]\),|-(0\.0*[\s,\]])", "", "$1$2"),
    (r"^[\h|]*a[\h|]+b[\h|]+c([\h|]+[a-z])*[\h|]*$|\[,\d+\]|^\h*\[\d+,\]", "", "¤"),
    // Assignments: x[1,2] = 1, Q_3 = 5, row 1, column 2, and {0: 1}.
    (r"\b[a-z]+[_\[(]+(\d+)[_,\]\[ ]+(\d+)([\])]*\h*[=:]|\])\h*(0\.999\d*|1(\.0\d*)?|true)\b", "", "«$1,$2»"),
    (r"\b[a-z]+[_\[(]+\d+[_,\]\[ ]+\d+([\])]*\h*[=:]|\])\h*(-?0(\.0\d*)?|false)([\s,}\]]|\z)", "", "¤$4"),
    (r#"\{(\s*)['"](?:col\w*|y)['"]: ?(\d+),(\s*)['"](?:row|x)['"]: ?(\d+)(\s*)\}"#, "", "¤$1¤($4,$3$2)¤$5¤"),
    (r#"\{(\s*)['"](?:row|col\w*|[xy])['"]: ?(\d+),(\s*)['"](?:row|col\w*|[xy])['"]: ?(\d+)(\s*)\}"#, "", "¤$1¤($2,$3$4)¤$5¤"),
    (r#"\b(?:[a-z]|queens?|rows?|cols?|pos|board|var)[_\[(]?(\d+)[\])'"]*\h*(?:[:=]|[-=]>)\h*(\d+)\b"#, "", "«$1,$2»"),
    (r"^(?:.*\h)?row[\h:=]+(\d+)[\h,:>-]+(?:[a-z]+\h)*col[a-z]*[\h:=]+(\d+)[\h.]*$", "", "«$1,$2»"),
    (r#"[{\[]\s*(['"]?\d+['"]?\h*([:=]|[-=]>)\h*\d+[\s,]*){2,}[}\]]"#, r"(\d+)[^\d]+(\d+)", "«$1,$2»"),
    (r"^\h*(?:queen\h|row\h|\[)?(\d+)\]?\h*(?:[:=]|[-=]>)\h*(\d{1,3})\h*$", "", "«$1,$2»"),
    (r"\A(\s*)\[?\((1,\h*1|0,\h*0)\)\]?\s*\z", "", "$1«$2»"),
    // Facts. Those with one argument give the size of the board, or only name its lines.
    (r"\b(?:size|board|dim)\((\d+)\)\.?", "", "§$1 "),
    (r"\b(?:rows?|cols?|columns?|num|number|index)\(\d+\)\.?", "", "¤"),
    (r"\b(?:q\w*|at|pos\w*|place\w*|put|x)(\(\d+,\h*\d+\))\.?", "", "$1"),
    // Arrays, without their types and what ends an answer.
    (r"\barray\dd\(1\.\.(\d+),(?:\h*\d+\.\.\d+,)*", "", "(§$1 "),
    (r"\b(array\dd\()(?:\d+\.\.\d+,\h*)+|,\h*dtype=[\w.']+", "", "$1"),
    (r"\b[a-z][\w.]*!?([(\[])(?:(?:[a-z]\w*)?([(\[])|(\d+\h*,\h*\d+\h*,\h*\d))", "", "$1$2$3"),
    (r"(\])\h*[.?][\h;]*$", "", "$1"),
    // Separators: 2-4-1-3, [1/2, 2/4], 1,2 2,4, [| 0, 1 | 1, 0 |], [2 4 1 3; 3 1 4 2] and [Q][ ].
    (r"^\h*\d+(\h*[-:/]\h*\d+){3,}\h*$", "[-:/]", " "),
    (r"\[(\s*\d+[-/]\d+,?){3,}\s*\]|^(\h*\d+,\d+;?\h)+\h*\d+,\d+;?\h*$", r"(\d+)[-/](\d+)|(\d+),(\d+)(?:;?\h|;?$)", "($1$3,$2$4)"),
    (r"\[\|[^\];]*\]", r"\|", "¬"),
    (r"^.*(\d[\h,]+\d.*;|;.*\d[\h,]+\d).*$", ";", "¬"),
    (r"^\h*(\[[^\d\n]\]\h*){3,}$", r"\[ \]", "[.]"),
    (r"^\h*(\[[^\d\n]\]\h*){3,}$", r"[\[\]]", " "),
];

pub(super) fn rewrite(text: &str) -> Result<Cow<'_, str>> {
    static PATTERNS: LazyLock<Vec<[Regex; 2]>> =
        LazyLock::new(|| RULES.iter().map(|rule| [rule.0, rule.1].map(compile)).collect());
    let mut text = sat_models(text)?;
    for (&(_, part, put), [scope, find]) in RULES.iter().zip(&*PATTERNS) {
        text = match part {
            "" => replace(text, scope, put),
            _ => replace(text, scope, |all: &Captures| find.replace_all(&all[0], put).into_owned()),
        };
    }
    Ok(replace(text, pattern!(r"^\h*\[1\]\h+[^\[\s].*(\s+\[\d+\]\h+[^\[\s].*)*"), r_vectors))
}

/// Most rules match nothing, and must not copy the text.
fn replace<'a>(text: Cow<'a, str>, pattern: &Regex, put: impl Replacer) -> Cow<'a, str> {
    if let Cow::Owned(replaced) = pattern.replace_all(&text, put) { replaced.into() } else { text }
}

/// R labels each line of a vector with the index that it begins at. Any other label begins another.
fn r_vectors(lines: &Captures<'_>) -> String {
    let (mut text, mut next) = (String::new(), 1);
    for line in pattern!(r"(\s*)\[(\d+)\](.*)").captures_iter(&lines[0]) {
        let goes_on = next > 1 && line[2].parse() == Ok(next);
        let close = if goes_on || text.is_empty() { "" } else { "]" };
        text.extend([close, &line[1], if goes_on { "" } else { "[" }, &line[3]]);
        next = if goes_on { next } else { 1 } + line[3].split_whitespace().count();
    }
    text + "]"
}

/// A DIMACS model has a variable for each square, and so is a matrix on one row.
fn sat_models(text: &str) -> Result<Cow<'_, str>> {
    let models =
        pattern!(r"(^v\h+|^\h*|\[)(-1[\h,]+-?2|1[\h,]+-2)([\s,v]+-?[1-9]\d*)+([\sv]+0\b|\])?");
    let mut fault = None;
    let matrices = models.replace_all(text, |model: &Captures<'_>| {
        let words = model[0].split([' ', '\t', '\n', ',', 'v', 'V', '[', ']']);
        let literals = Vec::from_iter(words.flat_map(str::parse::<i64>).filter(|&it| it != 0));
        let squares = literals.len().isqrt().pow(2) as u64;
        if !literals.iter().map(|literal| literal.unsigned_abs()).eq(1..=squares) {
            fault.get_or_insert_with(|| line_of(&model[0], text));
        }
        let cells = literals.iter().map(|&literal| if literal > 0 { "1 " } else { "0 " });
        format!("[{}]{}", String::from_iter(cells), String::from_iter(model[0].matches('\n')))
    });
    match (fault, matrices) {
        (Some(line), _) => refuse!(line, "a model must give just the variables 1 to n², in order"),
        (_, text @ Cow::Owned(_)) => Ok(replace(text, pattern!(r"^c\b"), "¶c")),
        (_, unchanged) => Ok(unchanged),
    }
}
