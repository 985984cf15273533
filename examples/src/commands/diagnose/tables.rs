//! The tables that the terminal and the report share.

use capt_eval::{
    Claim, DetectionCounts, Diagnosis, Mispronunciation, PhoneProfile, Scope, Transfer,
};

use super::{Args, Corpus};
use crate::output::{Section, TextTable, decimal, p_value, percent, shown, significance};

/// The practice list is cut to this many phones, and a phone's confusions to this many.
const PRACTISED: usize = 10;
const CONFUSIONS: usize = 4;

pub(super) fn summary(
    corpus: &Corpus,
    diagnosis: &Diagnosis,
    transfer: Option<&Transfer>,
    args: &Args,
) -> String {
    let sum = |count: fn(&PhoneProfile) -> u64| diagnosis.phones.iter().map(count).sum::<u64>();
    let (total, correct) = (sum(|profile| profile.total), sum(|profile| profile.correct));
    let mut text = format!(
        "{}{}: {} rows with {total} phones, of which {} are correct under the {} comparison policy. \
         {} more were inserted. Distances are from {}.",
        corpus.source,
        args.l1
            .as_ref()
            .map_or(String::new(), |name| format!(", first language {name}")),
        corpus.rows,
        percent(correct as f64 / total as f64),
        args.policy.policy,
        diagnosis
            .insertions
            .iter()
            .map(|(_, count)| count)
            .sum::<u64>(),
        (args.distances.as_ref()).map_or("the built-in table".into(), |path| path
            .display()
            .to_string()),
    );
    if corpus.unassessed > 0 {
        text += &format!(
            " {} rows were not assessed, and add nothing.",
            corpus.unassessed
        );
    }
    let rare = diagnosis.phones.len() - diagnosis.ranked(Scope::All).count();
    if rare > 0 {
        let least = args.least_total;
        text += &format!(
            " {rare} phones occur fewer than {least} times, and are not ranked (see --least-total)."
        );
    }
    if let Some(transfer) = transfer {
        let labels = Vec::from_iter(transfer.lacking.iter().map(|own| own.label()));
        let labels = if labels.is_empty() {
            "none of them".into()
        } else {
            labels.join(" ")
        };
        text += &format!(" Of these phones the first language lacks {labels}.");
        if transfer.tests.is_empty() {
            text += " Whether that matters cannot be tested without ranked phones of both kinds.";
        }
    }
    text
}

pub(super) fn detection(corpus: &Corpus) -> Option<Section> {
    corpus.detection.first()?;
    let names = corpus
        .detection
        .iter()
        .map(|(convention, _)| convention.name());
    let mut table = TextTable::new(["convention"].into_iter().chain(names));
    let mut row = |name: &str, figure: fn(&DetectionCounts) -> String| {
        let cells = corpus.detection.iter().map(|(_, counts)| figure(counts));
        table.row([name.to_owned()].into_iter().chain(cells));
    };
    row("precision", |counts| percent(counts.precision()));
    row("recall", |counts| percent(counts.recall()));
    row("F1", |counts| percent(counts.f1()));
    row("phone error rate", |counts| {
        percent(counts.phone_error_rate())
    });
    row("false acceptance rate", |counts| {
        percent(counts.false_acceptance_rate())
    });
    row("false rejection rate", |counts| {
        percent(counts.false_rejection_rate())
    });
    row("diagnosis error rate", |counts| {
        percent(counts.diagnosis_error_rate())
    });
    row("true acceptances", |counts| {
        counts.true_acceptances.to_string()
    });
    row("false rejections", |counts| {
        counts.false_rejections.to_string()
    });
    row("false acceptances", |counts| {
        counts.false_acceptances.to_string()
    });
    row("true rejections", |counts| {
        counts.true_rejections().to_string()
    });
    row("diagnosis errors", |counts| {
        counts.diagnosis_errors.to_string()
    });
    row("insertions not counted", |counts| {
        counts.uncounted_insertions.to_string()
    });
    let text = "The detected phones against the heard ones, aligned at unit cost. Three-alignments does \
                not count phones that only the detector inserts. Published figures take every difference for an \
                error, as --policy strict does.";
    Some(Section::new("Detection and diagnosis", text, table))
}

/// Tables 1 to 4 and 7 to 10 of the paper.
pub(super) fn extremes(diagnosis: &Diagnosis, transfer: Option<&Transfer>) -> Vec<Section> {
    let scopes = [Scope::Vowels, Scope::Consonants];
    let hardest = scopes.map(|scope| {
        let text = format!(
            "A confusion is common from {}; 0 is a deletion. APD is the mean distance to the other {}, and \
             confusion APD that to the common confusions, or else to the commonest.",
            percent(diagnosis.params.common_rate()),
            scope.name()
        );
        Section::new(format!("Hardest {}", scope.name()), text, phones(diagnosis.hardest(scope), transfer))
    });
    let easiest = scopes.map(|scope| {
        Section::new(
            format!("Easiest {}", scope.name()),
            "The easiest first.",
            phones(diagnosis.easiest(scope), transfer),
        )
    });
    [hardest, easiest].concat()
}

pub(super) fn phones<'a>(
    profiles: impl IntoIterator<Item = &'a PhoneProfile>,
    transfer: Option<&Transfer>,
) -> TextTable {
    let mut table = TextTable::new(
        ["phone"]
            .into_iter()
            .chain(transfer.map(|_| "in L1"))
            .chain([
                "total",
                "correct",
                "APD",
                "confusion APD",
                "common confusions (rate, distance)",
            ]),
    );
    for profile in profiles {
        let in_l1 = transfer.map(|own| {
            if own.lacking.contains(&profile.phone) {
                "no"
            } else {
                "yes"
            }
            .to_owned()
        });
        table.row([profile.phone.label()].into_iter().chain(in_l1).chain([
            profile.total.to_string(),
            percent(profile.correct_rate),
            decimal(profile.apd, 3),
            decimal(profile.confusion_apd, 3),
            confusions(profile.common()),
        ]));
    }
    table
}

/// Section 3 of the paper.
pub(super) fn transfer(transfer: &Transfer) -> Section {
    let mut table = TextTable::new([
        "phones",
        "lacking",
        "correct",
        "shared",
        "correct",
        "lacking of the hardest",
        "harder",
        "p",
    ]);
    for test in &transfer.tests {
        table.row([
            test.scope.name().to_owned(),
            test.lacking.to_string(),
            percent(test.lacking_correct_rate),
            test.shared.to_string(),
            percent(test.shared_correct_rate),
            format!("{} of {}", test.lacking_of_hardest, test.hardest),
            percent(test.harder_share),
            p_value(Some(test.p_value)),
        ]);
    }
    let text = "Jia et al. expect the phones that the first language lacks to be harder than those that it shares. \
                Harder is the share of pairs of one of each in which that holds, and p is from the one-sided \
                Mann-Whitney test over phones.";
    Section::new("Phones that the first language lacks", text, table)
}

fn confusions<'a>(confusions: impl Iterator<Item = &'a Mispronunciation>) -> String {
    let one =
        |c: &Mispronunciation| format!("{} ({}, {:.2})", c.heard, percent(c.rate), c.distance);
    let mut listed: Vec<String> = confusions.take(CONFUSIONS + 1).map(one).collect();
    if let Some(more) = listed.get_mut(CONFUSIONS) {
        *more = "…".into();
    }
    listed.join(", ")
}

pub(super) fn correlations(diagnosis: &Diagnosis) -> Section {
    let mut table = TextTable::new([
        "relation",
        "phones",
        "n",
        "Pearson [95%]",
        "p",
        "Spearman [95%]",
        "p",
    ]);
    for found in diagnosis
        .correlations
        .iter()
        .filter(|found| found.pearson.is_some())
    {
        let relation = match found.claim {
            Claim::RateByDistance => "error rate ~ distance",
            Claim::CorrectByApd => "correct ~ APD",
            Claim::CorrectByConfusionApd => "correct ~ confusion APD",
            Claim::CorrectByMixedApd => "correct ~ mixed APD",
        };
        table.row([
            relation.to_owned(),
            found.scope.name().to_owned(),
            shown(found.pearson.map(|r| r.n())),
            shown(found.pearson),
            significance(found.pearson),
            shown(found.spearman),
            significance(found.spearman),
        ]);
    }
    let text = "Jia et al. expect the first relation, over all pairs of phones with zero counts included, to be \
                negative, and the others to be positive. The mixed form is their own comparison, of APD for the \
                easiest phones with confusion APD for the hardest; the change of measure alone makes it positive.";
    Section::new("Errors against perceptual distance", text, table)
}

pub(super) fn practice(diagnosis: &Diagnosis) -> Section {
    let mut table = TextTable::new(["phone", "share", "times", "said as (rate, distance)"]);
    for entry in diagnosis.practice.iter().take(PRACTISED) {
        table.row([
            entry.phone.label(),
            percent(entry.share),
            entry
                .confusions
                .iter()
                .map(|c| c.count)
                .sum::<u64>()
                .to_string(),
            confusions(entry.confusions.iter()),
        ]);
    }
    let text =
        "Each phone's share of all common confusions, where each counts by how far off it sounds.";
    Section::new("What to practise", text, table)
}
