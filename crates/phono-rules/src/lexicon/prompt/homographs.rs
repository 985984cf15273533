//! Words whose pronunciation depends on their meaning.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::endings;
use crate::lexicon::fold;
use crate::{Comparer, Pronunciation};

/// Dictionaries do not tell these from words like *either*, which may be said in two ways whatever they
/// mean. The list is model-labelled. A word's *-s* form needs no entry.
const HOMOGRAPHS: &str = "\
    absent abstract abuse accent addict address advocate affect affiliate affix agape aged aggregate alternate \
    animate annex appropriate approximate articulate associate attribute august axes bases bass beloved blessed bow \
    bowed bowing buffet certificate close collect colon combat combine commune compact complement complex compliment \
    compound compress conduct confederate confine conflict conglomerate conjugate conscript conserve console consort \
    construct consult consummate content contest contract contrast converse convert convict coop coordinate \
    correlate crooked cursed decrease defect degenerate delegate deliberate desert desolate dictate diffuse digest \
    discard discharge discount discourse dogged dove drawer duplicate elaborate entrance envelope escort estimate \
    excess excise excuse expatriate exploit export expose extract ferment forte frequent graduate grease house \
    impact implant implement import importunate impress imprint incarnate incense incline incorporate increase \
    indent initiate inlay insert insult intercept interchange intern intimate intrigue invalid invite jagged \
    laminate lead learned legged legitimate live lives minute misprint misread misuse mobile moderate moped mouth \
    mow object offset overflow overhaul overlap overlook pate perfect perfume permit pervert polish postulate \
    precipitate predicate present primer proceeds produce progress project proofread protest ragged read rebel \
    rebound recall recap recess recoil record recount recreate redress refill refund refuse regress reject relay \
    remake reprint reread rerun resent reset resign resume retake reuse rewrite row rowed rowing sake secreted \
    segment separate sewer slaver slough sow subject subordinate supplement survey suspect syndicate tarry tear \
    tearing torment transfer transplant transport triplicate underestimate upgrade uplift upset use used wicked wind \
    winded winding wound";

pub(super) fn is_ambiguous(spelling: &str, accepted: &[Pronunciation]) -> bool {
    static LISTED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| HOMOGRAPHS.split(' ').collect());
    if accepted.len() < 2 {
        return false;
    }
    let word = fold(spelling);
    let word = endings::contracted(&word).map_or(&*word, |own| own.0);
    let stems = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
    let is_homograph = stems.into_iter().flatten().any(|own| LISTED.contains(own));
    // The readings must differ by more than one speaker's would.
    let is_other = |taught: &Pronunciation, said: &Pronunciation| {
        Comparer::default()
            .compare(&[taught], said)
            .is_ok_and(|found| {
                !found.errors().is_empty() || found.misplaced_stress(&[taught], said).is_some()
            })
    };
    is_homograph
        && accepted[1..]
            .iter()
            .any(|own| is_other(&accepted[0], own) || is_other(own, &accepted[0]))
}
