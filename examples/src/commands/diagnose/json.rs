//! What `diagnose --json` prints.

use capt_eval::{
    Association, Convention, DetectionCounts, Diagnosis, PhoneProfile, Practice, Scope, Transfer,
};
use serde_json::{Value, json};

use super::{Args, Corpus};
use crate::output::ends;

pub(super) fn of(
    corpus: &Corpus,
    diagnosis: &Diagnosis,
    transfer: Option<&Transfer>,
    args: &Args,
) -> Value {
    let labels =
        |profiles: Vec<&PhoneProfile>| Value::from_iter(profiles.iter().map(|p| p.phone.label()));
    let (vowels, consonants) = (Scope::Vowels, Scope::Consonants);
    let inserted = |(heard, count): &(_, _)| json!({"heard": heard, "count": count});
    let mut all = json!({
        "simulated": corpus.is_simulated,
        "l1": args.l1,
        "policy": args.policy.policy.name(),
        "rows": corpus.rows,
        "unassessed": corpus.unassessed,
        "common_rate": diagnosis.params.common_rate(),
        "least_total": diagnosis.params.least_total(),
        "phones": Value::from_iter(diagnosis.phones.iter().map(|own| phone(own, transfer))),
        "insertions": Value::from_iter(diagnosis.insertions.iter().map(inserted)),
        "hardest": {"vowels": labels(diagnosis.hardest(vowels)), "consonants": labels(diagnosis.hardest(consonants))},
        "easiest": {"vowels": labels(diagnosis.easiest(vowels)), "consonants": labels(diagnosis.easiest(consonants))},
        "correlations": Value::from_iter(diagnosis.correlations.iter().map(correlation)),
        "practice": Value::from_iter(diagnosis.practice.iter().map(practice)),
    });
    if let Some(Transfer { lacking, tests, .. }) = transfer {
        let lacking = Value::from_iter(lacking.iter().map(|own| own.label()));
        all["transfer"] = json!({"lacking": lacking, "tests": tests});
    }
    if let Some(chosen) = corpus.detection.first() {
        all["detection"] = detection(chosen);
        all["detection_by_convention"] = corpus.detection.iter().map(detection).collect();
    }
    all
}

fn phone(profile: &PhoneProfile, transfer: Option<&Transfer>) -> Value {
    json!({
        "phone": profile.phone.label(),
        "in_l1": transfer.map(|own| !own.lacking.contains(&profile.phone)),
        "total": profile.total,
        "correct": profile.correct,
        "correct_rate": profile.correct_rate,
        "confusions": profile.confusions,
        "apd": profile.apd,
        "confusion_apd": profile.confusion_apd,
    })
}

fn correlation(found: &Association) -> Value {
    let mut all =
        json!({"claim": found.claim, "scope": found.scope, "n": found.pearson.map(|r| r.n())});
    for (name, correlation) in [("pearson", found.pearson), ("spearman", found.spearman)] {
        all[name] = json!(correlation.map(|found| found.r()));
        all[format!("{name}_interval")] = json!(correlation.map(|found| ends(found.interval())));
        all[format!("{name}_p")] = json!(correlation.map(|found| found.p_value()));
    }
    all
}

fn practice(entry: &Practice) -> Value {
    let heard = entry
        .confusions
        .iter()
        .map(|confusion| confusion.heard.to_string());
    json!({"phone": entry.phone.label(), "heard": Value::from_iter(heard), "share": entry.share})
}

fn detection((convention, counts): &(Convention, DetectionCounts)) -> Value {
    json!({
        "convention": convention,
        "precision": counts.precision(),
        "recall": counts.recall(),
        "f1": counts.f1(),
        "per": counts.phone_error_rate(),
        "false_acceptance_rate": counts.false_acceptance_rate(),
        "false_rejection_rate": counts.false_rejection_rate(),
        "diagnosis_error_rate": counts.diagnosis_error_rate(),
        "true_rejections": counts.true_rejections(),
        "counts": counts,
    })
}
