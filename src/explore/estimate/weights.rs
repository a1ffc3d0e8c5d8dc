//! Averaging weights that are far too large for a float.

/// The sums of some weights and of their squares, in units of the largest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weights {
    pub(super) samples: u64,
    /// The samples whose weight is not 0.
    pub(super) hits: u64,
    ln_largest: f64,
    sum: f64,
    squares: f64,
}

impl Weights {
    pub(super) const NONE: Self =
        Self { samples: 0, hits: 0, ln_largest: f64::NEG_INFINITY, sum: 0.0, squares: 0.0 };

    /// Adds a sample, by the logarithm of its weight. `None` is a weight of 0.
    pub(super) fn add(&mut self, ln_weight: Option<f64>) {
        match ln_weight {
            Some(ln_largest) => {
                self.merge(Self { samples: 1, hits: 1, ln_largest, sum: 1.0, squares: 1.0 })
            }
            None => self.samples += 1,
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.samples += other.samples;
        self.hits += other.hits;
        if other.hits > 0 {
            let ln_largest = self.ln_largest.max(other.ln_largest);
            let (own, others) =
                ((self.ln_largest - ln_largest).exp(), (other.ln_largest - ln_largest).exp());
            self.sum = self.sum * own + other.sum * others;
            self.squares = self.squares * own * own + other.squares * others * others;
            self.ln_largest = ln_largest;
        }
    }

    pub(super) fn ln_mean(self) -> f64 {
        self.ln_largest + (self.sum / self.samples as f64).ln()
    }

    /// How many equal weights would be worth as much.
    pub(super) fn effective_samples(self) -> f64 {
        if self.hits == 0 { 0.0 } else { self.sum * self.sum / self.squares }
    }

    /// The standard error of the mean, as a share of it.
    pub(super) fn relative_error(self) -> f64 {
        (1.0 / self.effective_samples() - 1.0 / self.samples as f64).max(0.0).sqrt()
    }
}
