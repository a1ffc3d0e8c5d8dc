//! Lists and draws the solutions that have queens on b4 and d5.
//!
//! ```sh
//! cargo run --example constrained
//! ```

use nqueens::{Board, Error, Notation, Picture, Square};

fn main() -> Result<(), Error> {
    let board =
        Board::new(8)?.with_queen(Square::parse("b4", 8)?)?.with_queen(Square::parse("d5", 8)?)?;
    for solution in nqueens::list(&board) {
        println!("{}", Notation::Chess.display(&solution)?);
        println!("{}\n", Picture::new(solution)?);
    }
    Ok(())
}
