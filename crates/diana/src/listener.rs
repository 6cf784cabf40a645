//! A model and a lexicon made ready to listen: samples become scores, and scores become the evidence for a decision.

use std::path::Path;

use diana_acoustic::{Model, Scorer, Scores};
use diana_behaviour::Seed;
use diana_decision::{Evidence, Hearing, Parameters, Reach};
use diana_decode::{BigramLoop, Decoder, FreePhonePath, Search};
use diana_features::Extractor;
use diana_formats::{Audio, Error, Result};
use diana_lexicon::{CompetitorSet, Lexicon, PhoneId};

use crate::Stimulus;

/// Memory grows with the length of a stimulus, and no word comes near this.
pub const MAX_STIMULUS_SECONDS: f64 = 30.0;

/// Build it once, and share it between threads.
pub struct Listener {
    model: Model,
    lexicon: Lexicon,
    extractor: Extractor,
    scorer: Scorer,
    decoder: Decoder,
    /// Whether each stimulus's own pronunciations are dropped from the lexicon, to make it a pseudoword.
    pub leave_out: bool,
    /// With a stimulus's samples, the source of all its randomness.
    pub seed: u64,
}

/// A recording with the model's score for every state at every frame.
pub struct Heard {
    pub audio: Audio,
    pub scores: Scores,
}

impl Listener {
    /// Fails if the lexicon uses a phone that the model lacks.
    pub fn new(model: Model, lexicon: &Lexicon) -> Result<Self> {
        let lexicon = lexicon.for_model(&model.hmms.phone_names())?;
        let (decoder, scorer) = rayon::join(|| Decoder::new(&model.hmms, &lexicon), || Scorer::new(&model));
        Ok(Self {
            extractor: Extractor::new(&model.front_end),
            scorer,
            decoder,
            model,
            lexicon,
            leave_out: false,
            seed: 1,
        })
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub(crate) fn decoder(&self) -> &Decoder {
        &self.decoder
    }

    /// The lexicon, over the model's phones.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The thresholds that the model stores, or the paper's if it has none. The error says what is wrong with them.
    pub fn default_parameters(&self) -> Result<Parameters, String> {
        crate::thresholds::stored_parameters(&self.model)
    }

    /// The free-phone loop under the model's phone bigram, if it has one.
    pub fn bigram_loop(&self) -> Option<BigramLoop> {
        self.model.phone_bigram.as_ref().map(|bigram| self.decoder.bigram_loop(bigram))
    }

    pub fn hear_file(&self, path: &Path) -> Result<Heard> {
        self.hear(Audio::read(path, MAX_STIMULUS_SECONDS)?, path)
    }

    /// `name` stands for the recording in errors.
    pub fn hear(&self, audio: Audio, name: &Path) -> Result<Heard> {
        let features = self.extractor.features(&audio.samples, audio.sample_rate);
        let features = features.map_err(|error| Error::new(name, error.to_string()))?;
        Ok(Heard { scores: self.scorer.score(&features), audio })
    }

    /// Lets `ask` question a search among the stimulus's `competitors`. Where the stimulus's phones are
    /// unknown, the competitors are those of its free-phone string.
    pub fn search<R>(
        &self,
        scores: &Scores,
        stimulus: &Stimulus,
        competitors: CompetitorSet,
        ask: impl FnOnce(&Search) -> R,
    ) -> R {
        let own = stimulus.pronunciations(&self.lexicon);
        let subset = (competitors != CompetitorSet::All).then(|| {
            let heard = own
                .is_empty()
                .then(|| self.decoder.search(scores).free_phone())
                .flatten()
                .map(|path| phones_of(&path));
            let targets: Vec<&[PhoneId]> = own.iter().copied().chain(heard.as_deref()).collect();
            self.decoder.subset(&self.lexicon, &competitors.select(&self.lexicon, &targets))
        });
        let mut search = subset.as_ref().unwrap_or(&self.decoder).search(scores);
        if self.leave_out {
            let homophones = self.lexicon.all_pronunciations().filter(|(_, phones)| own.contains(phones));
            search.leave_out(&homophones.map(|(id, _)| id).collect::<Vec<_>>());
        }
        ask(&search)
    }

    /// Reads and decodes a stimulus, once for every setting within `reach`.
    pub fn evidence(&self, stimulus: &Stimulus, reach: &Reach) -> Result<Evidence> {
        let heard = self.hear_file(&stimulus.path)?;
        self.search(&heard.scores, stimulus, reach.setup.competitors, |search| {
            self.evidence_in(search, &heard, stimulus, reach)
        })
    }

    /// As [`evidence`](Self::evidence), from a [`search`](Self::search) that is under way.
    pub fn evidence_in(
        &self,
        search: &Search,
        heard: &Heard,
        stimulus: &Stimulus,
        reach: &Reach,
    ) -> Result<Evidence> {
        let draw = if reach.needs_draw { self.seed_of(&heard.audio).noise().uniform() } else { 0.0 };
        gather(
            search,
            &self.lexicon,
            reach,
            1000.0 * heard.audio.seconds(),
            &stimulus.pronunciations(&self.lexicon),
            draw,
        )
        .ok_or_else(|| Error::new(&stimulus.path, "the recording is too short to hold a phone"))
    }

    /// The seed of a recording's noise, which no other recording in the run affects.
    pub fn seed_of(&self, audio: &Audio) -> Seed {
        Seed::new(self.seed).with_samples(&audio.samples)
    }
}

/// `None` if the recording is too short for one phone.
pub(crate) fn gather(
    search: &Search,
    lexicon: &Lexicon,
    reach: &Reach,
    duration_ms: f64,
    targets: &[&[PhoneId]],
    draw: f64,
) -> Option<Evidence> {
    let path = search.free_phone()?;
    let hearing = Hearing {
        duration_ms,
        speech_end: path.offset(),
        free_phones: phones_of(&path),
        free_phone_scores: &search.free_phone_by_frame(reach.setup.gating),
        trace: &search.trace(reach.gamma.clone(), reach.window, reach.setup.gating),
        targets,
        draw,
    };
    Some(Evidence::new(hearing, lexicon, reach))
}

fn phones_of(path: &FreePhonePath) -> Vec<PhoneId> {
    path.phones.iter().map(|timed| timed.phone).collect()
}
