//! The built-in input: a made-up reading with errors that are common among Chinese learners.

pub(super) const PROMPT: &str = "The North Wind and the Sun were disputing which was the stronger, \
    when a traveller came along wrapped in a warm cloak.";

/// One string without word boundaries, as a recogniser gives it. The lines are only for reading.
pub(super) const HEARD: &str = "
    d ax n ao r f w iy n d ax n d dh ax s ah n w er d iy s p y uw dx ih ng
    w iy ch w ax s dh ax s t r* ao ng g er w eh n ax t r ae w ax l er
    k ey m ax l ao ng l ae p t ih n ax w ao r m k l aa k";

/// The prompt's words, and a few that they can be mistaken for.
pub(super) const LEXICON: &str = "\
a AH0
a(2) EY1
along AH0 L AO1 NG
and AE1 N D
came K EY1 M
cloak K L OW1 K
clock K L AA1 K
disputing D IH0 S P Y UW1 T IH0 NG
in IH0 N
lapped L AE1 P T
north N AO1 R TH
stronger S T R AO1 NG G ER0
sun S AH1 N
the DH AH0
the(2) DH IY0
traveller T R AE1 V AH0 L ER0
warm W AO1 R M
was W AA1 Z
weaned W IY1 N D
were W ER1
when W EH1 N
which W IH1 CH
wind W IH1 N D
wrapped R AE1 P T
";
