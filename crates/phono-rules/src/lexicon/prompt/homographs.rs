//! Words whose pronunciation depends on their meaning.

use super::endings;
use crate::lexicon::fold;
use crate::{Comparer, Pronunciation};

/// Dictionaries do not tell these from words like *either*, which may be said in two ways whatever they
/// mean. The list is model-labelled. Words in *-ate* need no entry, nor do regular endings.
const HOMOGRAPHS: &str = "absent abstract abuse accent addict address advert affect affix aged agape ally alloy annex \
    arithmetic attribute august axes bases bass beloved blessed bow buffet close collect colon combat combine commune \
    compact complement complex compliment compound compress concert conduct confine conflict conscript conserve console \
    consort construct consult content contest contract contrast converse convert convict coop crooked cursed decrease \
    defect defense desert detail dictate diffuse digest discard discharge discount discourse dogged dove drawer \
    entrance envelope escort essay excess excise excuse exploit export expose extract ferment forte frequent grease house \
    impact implant implement import impress imprint incense incline increase indent inlay insert insult intercept \
    interchange intern intrigue invalid invite jagged lead learned legged lima live lives minute misprint misread \
    misuse mobile moped mouth mow natal object offset overflow overhaul overlap overlook pate perfect perfume permit \
    pervert polish prayer present primer proceeds produce progress project proofread protest putting ragged read \
    rebel rebound recall recap recess recoil record recount recreate redress refill refund refuse regress reject \
    relay remake reprint reread rerun research resent reset resign resume retake reuse rewrite row sake secreted \
    segment sewer slaver slough sow subject supplement survey suspect tarry tear torment transfer transplant \
    transport update upgrade uplift upset use used wicked wind wound";

pub(super) fn is_ambiguous(spelling: &str, accepted: &[Pronunciation]) -> bool {
    if accepted.len() < 2 {
        return false;
    }
    let word = fold(spelling);
    let word = endings::contracted(&word).map_or(&*word, |own| own.0);
    let is_listed = |word: &str| HOMOGRAPHS.split(' ').any(|own| own == word);
    let is_homograph = is_listed(word)
        || word.len() > 5 && word.trim_end_matches('s').ends_with("ate")
        || endings::stems(word).is_some_and(|(stems, ending)| {
            // Only a verb has the other endings, but *winded* and *winding* may be of either *wind*.
            (ending == endings::Ending::S || word.len() <= 7)
                && stems.iter().any(|own| is_listed(own))
        });
    // Thes must differ by more than one speaker's would.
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
