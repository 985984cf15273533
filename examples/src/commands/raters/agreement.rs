//! The coefficients of agreement that suit a table's scale.

use kappa_agreement::{Agreement, Error, IccForm, Interval, Metric, Ratings, Weights};
use serde::ser::{Serialize, SerializeMap, Serializer};

/// A coefficient, or the reason why it is undefined.
#[derive(Clone)]
pub struct Coefficient {
    key: &'static str,
    pub name: String,
    /// The value, and its interval where the ratings give one.
    pub found: Result<(f64, Option<Interval>), Error>,
}

/// In JSON, each coefficient is a number or null, and so is each `_interval` a pair or null.
#[derive(Clone)]
pub struct Coefficients {
    metric: &'static str,
    /// The key of the ICC that suits the design.
    suitable_icc: Option<&'static str>,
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
            found: found
                .map(|found| (found.value(), (found.items() > 1).then(|| found.interval()))),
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
        let iccs = if scale.is_ordered() {
            iccs(ratings)
        } else {
            Vec::new()
        };
        let suitable_icc = iccs.first().map(|icc| icc.key);
        all.extend(iccs);
        Self {
            metric,
            suitable_icc,
            raw,
            all,
        }
    }

    /// Says which ICC suits the design.
    pub fn icc_advice(&self) -> Option<&'static str> {
        self.suitable_icc.map(|key| match key {
            "icc" => "Items have different raters, so the one-way ICC(1,1) and ICC(1,k) suit this study.",
            _ => "The items share their raters, so the two-way ICC(2,1) and ICC(2,k) suit this study.",
        })
    }
}

/// Shrout and Fleiss's first two models. The second comes first for a panel: raters who on average
/// rate more than half of the items.
fn iccs(ratings: &Ratings) -> Vec<Coefficient> {
    let icc = |(key, form, of): (_, IccForm, _)| Coefficient {
        key,
        name: format!("{form}, {of}"),
        found: (ratings.icc(form)).map(|icc| (icc.value(), icc.f().map(|_| icc.interval()))),
    };
    let forms = [
        ("icc", IccForm::OneWay, "one rating"),
        ("icc_mean", IccForm::OneWayMean, "an item's mean"),
        ("icc_two_way", IccForm::Agreement, "one rating"),
        ("icc_two_way_mean", IccForm::AgreementMean, "an item's mean"),
    ];
    let mut iccs = Vec::from(forms.map(icc));
    if 2 * ratings.len() > ratings.items().len() * ratings.raters().len() {
        iccs.rotate_left(2);
    }
    iccs
}

impl Serialize for Coefficients {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for Coefficient { key, found, .. } in &self.all {
            let (value, interval) = found.as_ref().ok().copied().unzip();
            map.serialize_entry(key, &value)?;
            let ends = interval
                .flatten()
                .map(|interval| [interval.low(), interval.high()]);
            map.serialize_entry(&format!("{key}_interval"), &ends)?;
            if let Err(reason) = found {
                map.serialize_entry(&format!("{key}_undefined"), &reason.to_string())?;
            }
        }
        map.serialize_entry("metric", self.metric)?;
        map.serialize_entry("suitable_icc", &self.suitable_icc)?;
        map.serialize_entry("raw", &self.raw)?;
        map.end()
    }
}
