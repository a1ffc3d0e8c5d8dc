//! Pictures as SVG. A square is one unit wide, and the queen is a path, so no font is needed.

use std::fmt::{self, Write};

use super::{Mark, Picture};
use crate::board::Square;
use crate::error::Error;

/// The most squares on one sheet: one board of n = 1,000, or 15,625 of n = 8.
const SQUARE_LIMIT: usize = 1_000_000;
/// A square's pixels, alone and on a sheet, unless that makes the picture wider than the next.
const SQUARE_PIXELS: [f64; 2] = [48.0, 24.0];
const WIDEST_PIXELS: f64 = 2400.0;

const SHAPES: &str = r##"<defs>
<pattern id="chequer" width="2" height="2" patternUnits="userSpaceOnUse"><path d="M0 0h2v2H0z" fill="#f0d9b5"/><path d="M1 0h1v1H1zM0 1h1v1H0z" fill="#b58863"/></pattern>
<path id="crown" d="M.26 .72L.14 .3 .34 .52 .37 .18 .5 .48 .63 .18 .66 .52 .86 .3 .74 .72zM.24 .76h.52v.09H.24z" stroke-width=".03" stroke-linejoin="round"/>
<use id="queen" href="#crown" fill="#1b1b1b" stroke="#1b1b1b"/>
<g id="conflict"><path d="M0 0h1v1H0z" fill="#d32f2f"/><use href="#crown" fill="#fff" stroke="#fff"/></g>
<path id="attacked" d="M.36 .36l.28 .28M.64 .36l-.28 .28" stroke="#a31515" stroke-width=".07" stroke-linecap="round"/>
<path id="blocked" d="M0 0h1v1H0z" fill="#4a4a4a"/>
</defs>"##;

impl Picture {
    /// The most boards of this size that fit on a [`sheet`](Self::sheet).
    pub fn most_on_sheet(size: usize) -> usize {
        SQUARE_LIMIT / size.saturating_mul(size).max(1)
    }

    /// An SVG document with the pictures side by side, in rows.
    ///
    /// ```
    /// use nqueens::{Board, Picture};
    ///
    /// let pictures: Result<Vec<Picture>, _> = nqueens::list(&Board::new(6)?).map(Picture::new).collect();
    /// assert!(Picture::sheet(&pictures?)?.starts_with("<svg"));
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they have more than a million squares, each counted as large as the largest.
    pub fn sheet(pictures: &[Self]) -> Result<String, Error> {
        let size = pictures.iter().map(|picture| picture.placement.size()).max().unwrap_or(0);
        if pictures.len() > Self::most_on_sheet(size) {
            return Err(Error::SheetTooLarge { limit: SQUARE_LIMIT });
        }
        let mut svg = String::new();
        // Writing to a string cannot fail.
        let _ = write_sheet(&mut svg, pictures, size);
        Ok(svg)
    }

    fn write_svg(&self, svg: &mut String, x: usize, y: usize) -> fmt::Result {
        let size = self.placement.size();
        writeln!(
            svg,
            r#"<g transform="translate({x} {y})"><rect width="{size}" height="{size}" fill="url(#chequer)"/>"#
        )?;
        for square in
            self.lines().flat_map(|row| self.lines().map(move |column| Square { row, column }))
        {
            let shape = match self.mark(square) {
                Mark::Open => continue,
                Mark::Attacked => "attacked",
                Mark::Blocked => "blocked",
                Mark::Queen => "queen",
                Mark::AttackedQueen => "conflict",
            };
            writeln!(
                svg,
                r##"<use href="#{shape}" x="{}" y="{}"/>"##,
                square.column - 1,
                square.row - 1
            )?;
        }
        writeln!(
            svg,
            r##"<rect width="{size}" height="{size}" fill="none" stroke="#5d4024" stroke-width=".08"/></g>"##
        )
    }
}

fn write_sheet(svg: &mut String, pictures: &[Picture], size: usize) -> fmt::Result {
    let across = (pictures.len() as f64).sqrt().ceil().max(1.0) as usize;
    // A gap of one square between boards, and half of one around them.
    let (width, height) =
        (across * (size + 1), pictures.len().div_ceil(across).max(1) * (size + 1));
    let scale = SQUARE_PIXELS[usize::from(pictures.len() > 1)].min(WIDEST_PIXELS / width as f64);
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{:.0}" height="{:.0}" viewBox="-.5 -.5 {width} {height}">"#,
        scale * width as f64,
        scale * height as f64
    )?;
    writeln!(svg, "<title>Queens on {size} × {size}</title>\n{SHAPES}")?;
    for (number, picture) in pictures.iter().enumerate() {
        picture.write_svg(svg, number % across * (size + 1), number / across * (size + 1))?;
    }
    writeln!(svg, "</svg>")
}
