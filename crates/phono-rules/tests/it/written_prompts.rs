//! Prompts as people write and paste them, against the built-in lexicon.

use phono_rules::Notation::Arpabet;
use phono_rules::{Comparer, Lexicon, Posteriors, Pronunciation, Reading, Vocabulary};
use proptest::prelude::*;

use crate::{NONE, said};

/// CMUdict's first pronunciation of each word, or the phones in slashes, with `_` between them.
fn spoken(words: &str) -> Pronunciation {
    let english = Lexicon::english();
    let word = |word: &str| match word.strip_prefix('/') {
        Some(phones) => said(&phones.replace('_', " ")),
        None => english.get(word).expect(word)[0].clone(),
    };
    words
        .split(' ')
        .flat_map(|own| word(own).to_vec())
        .collect()
}

/// All that is not a well-said word: errors, skipped and unknown words, and extra speech.
fn faults_in(lexicon: &Lexicon, prompt: &str, words: &str) -> Vec<String> {
    let utterance = Comparer::default()
        .compare_utterance(prompt, lexicon, &spoken(words))
        .unwrap();
    let mut faults = Vec::from_iter(utterance.extra.iter().map(|_| "extra".to_owned()));
    for word in &utterance.words {
        match &word.reading {
            Reading::Said(found) => faults.extend(
                found
                    .rules()
                    .map(|rule| format!("{}: {rule}", word.spelling)),
            ),
            other => faults.push(format!("{}: {other:?}", word.spelling)),
        }
    }
    faults
}

fn faults(prompt: &str, words: &str) -> Vec<String> {
    faults_in(&Lexicon::english(), prompt, words)
}

/// Each line is a prompt and its right readings, with `|` between them.
fn assert_read(lines: &str) {
    for line in lines.lines() {
        let (prompt, readings) = line.trim().split_once('|').unwrap();
        for words in readings.split('|') {
            assert_eq!(faults(prompt, words), NONE, "{prompt} as {words}");
        }
    }
}

fn spellings(prompt: &str) -> Vec<&str> {
    let english = Lexicon::english();
    let words = english.prompt(prompt);
    words
        .iter()
        .map(|word| &prompt[word.span_in(prompt).unwrap()])
        .collect()
}

#[test]
fn money_dates_units_and_signs_are_read() {
    assert_read(
        "$5 million|five million dollars
        $2.50|two dollars fifty|two fifty|two dollars and fifty cents
        May 5|may fifth|may the fifth
        20°C|twenty degrees celsius|twenty degrees centigrade
        -5|minus five|negative five
        only £0.99!|only ninety nine pence
        a $20 bill|a twenty dollar bill
        $1|one dollar|a dollar
        €3.05 or 5 €|three euros five or five euros
        about $1.5bn|about one point five billion dollars|about one and a half billion dollars
        $5–$10|five to ten dollars
        $1,250.75|one thousand two hundred and fifty dollars and seventy five cents
        on 5 May|on the fifth of may|on fifth may
        Mon, Sept. 12th, 2024|monday september the twelfth twenty twenty four
        July 4-6|july fourth to sixth
        −3.5℃ or 20 °F|minus three point five degrees celsius or twenty degrees fahrenheit
        1 kg at 60 mph|one kilogram at sixty miles per hour
        5 ft 10 in, 20 degrees C|five feet ten inches twenty degrees celsius
        100m race|hundred meter race
        1½ cups|one and a half cups
        3/4|three quarters|three fourths
        4:15 p.m.|four fifteen p. m.|quarter past four p. m.
        9am|nine a. m.
        won 3–0|won three nil
        10 000 or .5|ten thousand or point five
        2 + 2 = 4|two plus two equals four
        Dr. Smith & No. 5|doctor smith and number five",
    );
    assert_eq!(
        faults("It is $5.", "it is five dollar"),
        ["$5: z → 0 / er _ #"]
    );
    assert_eq!(faults("May 5", "may /F_IH1_F_S").len(), 1);
}

#[test]
fn roman_numerals_and_initialisms_are_read() {
    assert_read(
        "World War I|world war one
        Act X|act ten
        the IT team|the i t. team
        world war ii|world war two
        Henry VIII and Elizabeth I were|henry the eighth and elizabeth the first were
        Super Bowl XLVIII|super bowl forty eight
        Malcolm X|malcolm x.
        Stop IT now|stop it now
        the NHS and NASA|the n. h. s. and nasa
        two PDFs|two p. d. /EH1_F_S
        R&D on H2O|r. and d. on h. two o.",
    );
    // The pronoun is no numeral, and capitals throughout tell nothing.
    for (prompt, words) in [
        ("Then I left", "then one left"),
        ("the book I read", "the book one read"),
        ("IT IS", "i t. is"),
    ] {
        assert_ne!(faults(prompt, words), NONE, "{prompt}");
    }
}

#[test]
fn quotation_marks_are_no_part_of_their_words() {
    assert_read(
        "'cause and effect'|/K_AO1_Z and effect
        ‘cause and effect’|/K_AO1_Z and effect
        'We love our sons'|we love our sons
        ‘We love our sons.’|we love our sons
        our sons' room|our sons room
        'Get 'em now,' he said|get /AH0_M now he said
        I ran 'cause she said 'go'|i ran /K_AH0_Z she said go
        'cause it's the boys' turn|/K_AH0_Z it's the boys turn
        rock 'n' roll|rock /AH0_N roll",
    );
    assert_eq!(spellings("'cause and effect'"), ["cause", "and", "effect"]);
    assert_eq!(
        spellings("‘We love our sons’"),
        ["We", "love", "our", "sons"]
    );
    assert_eq!(faults("'cause and effect'", "/K_AH0_Z and effect").len(), 1);
}

#[test]
fn pasted_text_is_one_known_word_each() {
    for (word, plain) in [
        ("don`t", "don't"),
        ("don´t", "don't"),
        ("in\u{AD}ter\u{AD}na\u{AD}tion\u{AD}al", "international"),
        ("ﬁrst", "first"),
        ("oﬃce", "office"),
        ("Ｈｅｌｌｏ", "hello"),
        ("𝐛𝐨𝐥𝐝", "bold"),
        ("mid\u{200B}dle", "middle"),
        ("well\u{2011}known", "well-known"),
        ("inter-\r\nnational", "international"),
        ("encyclopædia", "encyclopedia"),
    ] {
        let prompt = format!("\u{FEFF}“{word}”\u{200E}\u{A0}");
        assert_eq!(spellings(&prompt), [word]);
        assert_eq!(faults(&prompt, plain), NONE, "{word}");
    }
    assert_eq!(spellings("**two** _words_² 😀"), ["two", "words"]);
}

#[test]
fn a_word_keeps_its_bytes_through_any_reading() {
    let expected = ["The", "ﬁrst", "$5 million", "May", "5", "−5°C"];
    assert_eq!(spellings("The ﬁrst $5 million (May 5; −5°C)."), expected);
    let english = Lexicon::english();
    assert_eq!(english.prompt("word")[0].span_in("another text"), None);
}

#[test]
fn regular_endings_are_derived() {
    assert_eq!(Lexicon::english().get("kettle's"), None);
    assert_eq!(faults("the kettle's lid", "the kettle /Z lid"), NONE);
    assert_eq!(
        faults("the kettle's lid", "the kettle lid"),
        ["kettle's: z → 0 / l _ #"]
    );

    let stems = "cat K AE1 T\nbox B AA1 K S\ncity S IH1 T IY0\nhop HH AA1 P\nhope HH OW1 P\nwant W AA1 N T\ntry T R AY1";
    let lexicon = Lexicon::parse(stems, Arpabet).unwrap();
    for (word, phones) in [
        ("cats", "K AE1 T S"),
        ("cats'", "K AE1 T S"),
        ("boxes", "B AA1 K S IH0 Z"),
        ("box’s", "B AA1 K S IH0 Z"),
        ("Cities", "S IH1 T IY0 Z"),
        ("hopped", "HH AA1 P T"),
        ("hoped", "HH OW1 P T"),
        ("hoping", "HH OW1 P IH0 NG"),
        ("hoppin'", "HH AA1 P IH0 N"),
        ("wanted", "W AA1 N T IH0 D"),
        ("tried", "T R AY1 D"),
        ("cat'll", "K AE1 T AX0 L"),
    ] {
        assert_eq!(
            lexicon.prompt(word)[0].accepted.first(),
            Some(&said(phones)),
            "{word}"
        );
    }
    assert_eq!(lexicon.prompt("hoped")[0].accepted.len(), 1);
}

#[test]
fn an_unreadable_token_is_unscored_and_blames_no_neighbour() {
    for (prompt, words, token) in [
        (
            "call 555-1234 now",
            "call five five five one two three four now",
            "555-1234",
        ),
        (
            "on 5/6/2020 we met",
            "on may sixth twenty twenty we met",
            "5/6/2020",
        ),
        ("see a.com today", "see a dot com today", "a.com"),
        ("5 - 3", "five minus three", "-"),
        ("here[1] it is", "here it is", "1"),
        ("the ZORB team", "the /Z_AO1_R_B team", "ZORB"),
        // Natives drop these last consonants, and the next sound is like them.
        ("and Tarvo", "/AH0_N /T_AA1_R_V_OW0", "Tarvo"),
        ("just Dravik", "/JH_AH1_S /D_R_AE1_V_IH0_K", "Dravik"),
    ] {
        assert_eq!(faults(prompt, words), [format!("{token}: Unknown")]);
    }
    assert_eq!(
        faults("Tarvo thinks", "/T_AA1_R_V_OW0 sinks"),
        ["Tarvo: Unknown", "thinks: th → s / # _ ih"]
    );
}

#[test]
fn an_unknown_word_blames_no_neighbour_in_posteriors() {
    let tokens = ["<pad>", "AE", "N", "D", "T", "AA", "V", "OW"];
    let vocabulary = Vocabulary::new(tokens, Arpabet).unwrap();
    let frame = |token: &str| tokens.map(|own| if own == token { 0.0 } else { -20.0 });
    let frames = Vec::from_iter(
        "AE N T AA V OW"
            .split(' ')
            .flat_map(|own| [frame(own), frame("<pad>")]),
    );
    let posteriors = Posteriors::new(
        frames.as_flattened(),
        [frames.len(), tokens.len()],
        &vocabulary,
    )
    .unwrap();
    let lexicon = Lexicon::parse("and AE1 N D", Arpabet).unwrap();
    let found = Comparer::default()
        .compare_posteriors(&lexicon.prompt("and Tavo"), &posteriors)
        .unwrap();
    assert_eq!(found.segmentation.words[1].span, 2..6);
    assert!(found.words[0].slots.iter().all(|slot| slot.correct() > 0.9));
}

#[test]
fn a_homograph_is_ambiguous_until_it_is_pinned() {
    let mut lexicon = Lexicon::english();
    let ambiguous = |lexicon: &Lexicon| {
        let words =
            lexicon.prompt("The wind is cold, either way. Use separate records of a candidate.");
        Vec::from_iter(
            words
                .iter()
                .filter(|own| own.is_ambiguous())
                .map(|own| own.spelling.to_owned()),
        )
    };
    assert_eq!(ambiguous(&lexicon), ["wind", "Use", "separate", "records"]);
    let (prompt, words) = ("The wind is cold", "the /W_AY1_N_D is cold");
    assert_eq!(faults_in(&lexicon, prompt, words), NONE);

    lexicon.pin("Wind", &[said("W IH1 N D")]).unwrap();
    assert_eq!(ambiguous(&lexicon), ["Use", "separate", "records"]);
    assert_eq!(
        faults_in(&lexicon, prompt, words),
        ["wind: ih → ay / w _ n"]
    );
    assert!(!lexicon.words_for(&said("W AY N D")).contains(&"wind"));
    assert!(lexicon.pin("wind", &[]).is_err() && lexicon.get("wind").unwrap().len() == 1);
}

#[test]
fn added_words_take_endings_and_may_have_spaces() {
    let mut lexicon = Lexicon::english();
    lexicon.pin("Tarvo", &[said("T AA1 R V OW0")]).unwrap();
    lexicon
        .pin("Nice airport", &[said("N IY1 S EH1 R P AO2 R T")])
        .unwrap();
    assert_eq!(
        faults_in(
            &lexicon,
            "Tarvo's at Nice airport",
            "/T_AA1_R_V_OW0_Z at niece airport"
        ),
        NONE
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(3), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn the_words_of_any_text_are_its_slices_in_order(
        pieces in proptest::collection::vec(proptest::sample::select(Vec::from_iter(
            "$ £ 0 5 12 000 ½ ² . , : / - – # ° C m k am May Act I X IT s ed in em ' ’ ` _ & @ [ ﬁ é \u{301} \u{AD} \u{200B} 中 million"
                .split(' ').chain([" ", " ", " ", " ", " ", "\n"])
        )), 0..12),
    ) {
        let (prompt, english, mut end) = (pieces.concat(), Lexicon::english(), 0);
        for word in english.prompt(&prompt) {
            let span = word.span_in(&prompt).unwrap();
            prop_assert!(span.start >= end && &prompt[span.clone()] == word.spelling);
            prop_assert!(word.accepted.iter().all(|own| !own.is_empty()));
            end = span.end;
        }
    }
}
