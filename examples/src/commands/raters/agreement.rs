//! The coefficients of agreement that suit a table's scale.

use kappa_agreement::{Agreement, Error, IccForm, Interval, Metric, Ratings, Weights};
use serde::ser::{Serialize, SerializeMap, Serializer};

/// A coefficient, or the reason why it is undefined.
pub struct Coefficient {
    key: &'static str,
    pub name: String,
    pub found: Result<(f64, Interval), Error>,
}

/// In JSON, each coefficient is a number or null, and so is each `_interval` a pair or null.
pub struct Coefficients {
    metric: &'static str,
    pub raw: Option<f64>,
    /// Alpha comes first.
    pub all: Vec<Coefficient>,
}

impl Coefficients {
    pub fn new(ratings: &Ratings) -> Self {
        let scale = ratings.scale();
        let (metric, weighting) = match Metric::default_for(scale) {
            Metric::Nominal => ("nominal", "unweighted"),
            Metric::Ordinal => ("ordinal", "quadratic"),
            _ => ("interval", "quadratic"),
        };
        let kappa = |key, name: &str, kind, found: Result<Agreement, Error>| Coefficient {
            key,
            name: format!("{name}, {kind}"),
            found: found.map(|found| (found.value(), found.interval())),
        };
        let alpha = ratings.alpha(Metric::default_for(scale));
        let mut all = vec![kappa("alpha", "Krippendorff's alpha", metric, alpha)];
        let mut raw = None;
        if let Ok(counts) = ratings.counts() {
            let weights = Weights::default_for(scale);
            if ratings.raters().len() == 2 {
                let [first, second] = [0, 1].map(kappa_agreement::RaterId::new);
                let table = ratings.contingency(first, second);
                let cohen = table.and_then(|table| table.cohen(&weights));
                all.push(kappa("cohen", "Cohen's kappa", weighting, cohen));
            }
            let (fleiss, gwet) = (counts.fleiss(&weights), counts.gwet(&weights));
            all.push(kappa("fleiss", "Fleiss's kappa", weighting, fleiss));
            all.push(kappa("gwet", "Gwet's AC", weighting, gwet));
            raw = counts.raw_agreement().ok();
        }
        if scale.is_ordered() {
            for (key, name, form) in [
                ("icc", "ICC(1,1), one rating", IccForm::OneWay),
                ("icc_mean", "ICC(1,k), an item's mean", IccForm::OneWayMean),
            ] {
                let found = ratings.icc(form).map(|icc| (icc.value(), icc.interval()));
                let name = name.into();
                all.push(Coefficient { key, name, found });
            }
        }
        Self { metric, raw, all }
    }
}

impl Serialize for Coefficients {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for Coefficient { key, found, .. } in &self.all {
            let (value, interval) = found.as_ref().ok().copied().unzip();
            map.serialize_entry(key, &value)?;
            let ends = interval.map(|interval| [interval.low(), interval.high()]);
            map.serialize_entry(&format!("{key}_interval"), &ends)?;
            if let Err(reason) = found {
                map.serialize_entry(&format!("{key}_undefined"), &reason.to_string())?;
            }
        }
        map.serialize_entry("metric", self.metric)?;
        map.serialize_entry("raw", &self.raw)?;
        map.end()
    }
}
