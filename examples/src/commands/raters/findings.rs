//! All that the program works out.

use anyhow::Result;
use kappa_agreement::{Category, CategoryAgreement, RaterId, Ratings};
use workerrank::{Consensus, ConsensusParams, Diagnostics, Gold, GoldScore, Method};

use super::agreement::Coefficients;
use crate::progress::Progress;

pub struct Findings<'a> {
    pub source: String,
    pub ratings: &'a Ratings,
    pub consensus: Consensus,
    pub ranking: Vec<RaterId>,
    pub diagnostics: Diagnostics,
    pub before: Coefficients,
    /// Without the suspects.
    pub after: Coefficients,
    /// Empty where it is undefined.
    categories: Vec<CategoryAgreement>,
    pub gold: Option<GoldFindings>,
}

pub struct GoldFindings {
    pub raters: Vec<GoldScore>,
    /// Of a consensus that was not told the answers.
    pub unaided: GoldScore,
}

impl<'a> Findings<'a> {
    pub fn new(
        source: String,
        ratings: &'a Ratings,
        method: Method,
        gold: Option<&Gold>,
    ) -> Result<Self> {
        let fit = |params: ConsensusParams| {
            let progress = Progress::new("Judging raters");
            params.fit_with_progress(ratings, |done, total| progress.set(done, total))
        };
        let check = |gold: &Gold| {
            anyhow::Ok(GoldFindings {
                raters: gold.check_raters()?,
                unaided: gold.check_labels(&fit(method.into())?.labels())?,
            })
        };
        let has_categories = !ratings.scale().is_continuous();
        let checked = gold.filter(|_| has_categories).map(check).transpose()?;
        let answers = gold.into_iter().flat_map(Gold::answers);
        let consensus = fit(ConsensusParams::new(method).gold(answers))?;
        let before = Coefficients::new(ratings);
        let after = match consensus
            .raters()
            .iter()
            .any(|rater| rater.suspicion.is_some())
        {
            true => Coefficients::new(&consensus.without_suspects(ratings)?),
            false => before.clone(),
        };
        Ok(Self {
            source,
            ratings,
            ranking: consensus.ranking(),
            diagnostics: Diagnostics::new(ratings, &consensus)?,
            before,
            after,
            categories: ratings.category_agreement().unwrap_or_default(),
            gold: checked,
            consensus,
        })
    }

    /// How well raters agree on whether an item belongs to a category.
    pub fn category_kappa(&self, category: Category) -> Option<f64> {
        let mut all = self.categories.iter();
        let kappa = all.find(|found| found.category() == category)?.kappa()?;
        Some(kappa.value())
    }
}
