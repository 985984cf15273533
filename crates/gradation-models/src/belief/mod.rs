//! The second stage: how far to believe that each error was really made.
//!
//! Belief rests on the evidence and on what is known of the recogniser, and knows nothing of how severe
//! an error is. A plain transcription is taken at its word.

pub(crate) mod forest;
pub(crate) mod profile;
pub(crate) mod readings;
pub(crate) mod signs;
pub(crate) mod sites;
pub(crate) mod stage;

use serde::{Deserialize, Serialize};

use crate::evidence::{Heard, Input};
use profile::Profile;
use signs::{Signs, TYPICAL};
use sites::SiteMeans;
use stage::Stage;

/// All that a grader knows about recognisers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recogniser {
    /// The weight of each sign of an error, by [`Input`]: for the typical profile, and for a fitted one.
    pub weights: [[Signs; 2]; 4],
    pub profile: Option<Profile>,
    pub fitted: Option<Fitted>,
}

/// What many ratings taught about one recogniser.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fitted {
    pub input: Input,
    /// The share of the scale that the learners lost on each phone.
    pub difficulty: SiteMeans,
    /// For each level of context, narrowest first.
    pub stages: [Option<Stage>; 3],
}

impl Fitted {
    /// The stage with the most context, up to `level`.
    pub fn stage(&self, level: usize) -> Option<&Stage> {
        self.stages[..=level].iter().flatten().next_back()
    }
}

impl Default for Recogniser {
    fn default() -> Self {
        Self {
            weights: TYPICAL,
            profile: None,
            fitted: None,
        }
    }
}

impl Recogniser {
    /// The kind of a word's evidence, and the profile that is of it, if one is. `None` for a transcription.
    #[inline]
    pub fn input(&self, heard: &Heard) -> Option<(Input, Option<&Profile>)> {
        match self.profile.as_ref().filter(|profile| profile.fits(heard)) {
            Some(profile) => Some((
                profile.input().or(heard.input()).unwrap_or(Input::OneBest),
                Some(profile),
            )),
            None => Some((heard.input()?, None)),
        }
    }

    /// What ratings taught about an input.
    pub fn fitted(&self, input: Input) -> Option<&Fitted> {
        self.fitted.as_ref().filter(|own| own.input == input)
    }
}
