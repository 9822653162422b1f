//! Plays a project that is held in memory, and keeps its events.

use lookalive_engine::{
    AgentId, AgentState, Candidate, Diagnostic, Event, EventKind, FileChange, Gaze, Options, Project, Reason,
    Simulation, Stage, TaskState, ThingId,
};

pub const SCENE: &str = "configs/scenes/test.ron";
pub const PERSONALITY: &str = "configs/personalities/default.ron";
pub const SCRIPT: &str = "scripts/test.rhai";
/// Personality fields for eyes that rest on the very middle of a target, or straight ahead, in a head that does not sway.
pub const STARING: &str = "eyes: (wander: 0, idle_range: 0), head: (sway: 0)";

#[derive(Clone)]
pub struct Setup {
    files: Vec<(String, Vec<u8>)>,
    options: Options,
    extensions: Vec<fn(&mut Project)>,
}

impl Setup {
    pub fn files(files: Vec<(String, String)>) -> Self {
        let mut options = Options::default();
        (options.explain, options.report_senses) = (true, true);
        Self {
            files: files.into_iter().map(|(path, text)| (path, text.into())).collect(),
            options,
            extensions: Vec::new(),
        }
    }

    /// A scene with these fields.
    pub fn scene(fields: &str) -> Self {
        Self::files(Vec::new()).file(SCENE, format!("Scene({fields})"))
    }

    /// `ada` at the origin runs this script. `bo` stands 3 m to her left, and a `vase` 3 m ahead.
    pub fn ada(script: &str) -> Self {
        let agents =
            r#"agents: [(name: "ada", script: "test"), (name: "bo", at: (3, 0, 0), lookable: false)]"#;
        Self::scene(&format!(r#"{agents}, targets: [(name: "vase", at: (0, 1.6, 3), tags: ["art"])]"#))
            .script(script)
    }

    pub fn file(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.push((path.into(), bytes.as_ref().into()));
        self
    }

    /// The fields of everyone's personality.
    pub fn personality(self, fields: &str) -> Self {
        self.file(PERSONALITY, format!("Personality({fields})"))
    }

    /// Everyone scans ten times a second, always picks the best and reacts in exactly `reaction_time`, unless `fields` say more.
    pub fn keen(self, fields: &str) -> Self {
        let keen = "(detection_interval_idle: 0.1, detection_interval_walking: 0.1, pick: Ranked(highest: 1, hold: 0), reaction_spread: 0)";
        self.file("configs/personalities/keen.ron", keen)
            .personality(&format!(r#"extends: "keen", {fields}"#))
    }

    /// The script called `test`.
    pub fn script(self, text: &str) -> Self {
        self.file(SCRIPT, text)
    }

    pub fn options(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    pub fn seed(self, seed: u64) -> Self {
        self.options(|options| options.seed = Some(seed))
    }

    pub fn hz(self, hz: u32) -> Self {
        self.options(|options| options.hz = hz)
    }

    /// Adds a game's tasks, sensors or functions.
    pub fn extended(mut self, extend: fn(&mut Project)) -> Self {
        self.extensions.push(extend);
        self
    }

    /// The text that was last given for the file at `path`.
    pub fn text_of(&self, path: &str) -> String {
        let (_, bytes) = self.files.iter().rfind(|(given, _)| given == path).expect("the file was given");
        String::from_utf8(bytes.clone()).unwrap()
    }

    pub fn project(&self) -> Project {
        let mut project = Project::from_files(self.files.clone());
        self.extensions.iter().for_each(|extend| extend(&mut project));
        project
    }

    pub fn open_empty(self) -> Play {
        Play { hz: self.options.hz, stage: Stage::empty(self.project(), self.options), events: Vec::new() }
    }

    /// Whatever its problems.
    pub fn open(self, scene: &str) -> Play {
        let hz = self.options.hz;
        Play { stage: Stage::new(self.project(), scene, self.options).unwrap(), events: Vec::new(), hz }
    }

    #[track_caller]
    pub fn start(self) -> Play {
        let play = self.open("test");
        play.assert_no_problems();
        play
    }

    /// Plays for a time, in which no script may fail.
    #[track_caller]
    pub fn play(self, seconds: f64) -> Play {
        let mut play = self.start();
        play.run(seconds);
        play.assert_no_problems();
        play
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub time: f64,
    /// Empty for nothing.
    pub at: String,
    pub why: Reason,
    pub candidates: Vec<Candidate>,
}

impl Look {
    pub fn names(&self) -> Vec<&str> {
        self.candidates.iter().map(|candidate| candidate.name.as_str()).collect()
    }

    #[track_caller]
    pub fn candidate(&self, name: &str) -> &Candidate {
        self.candidates.iter().find(|candidate| candidate.name.as_str() == name).expect("it is a candidate")
    }
}

/// One task, from its events.
#[derive(Clone, Debug, Default)]
pub struct TaskEvent {
    pub started: Option<f64>,
    pub ended: Option<(f64, TaskState)>,
    pub reason: String,
}

impl TaskEvent {
    #[track_caller]
    pub fn span(&self) -> (f64, f64) {
        assert_eq!(self.state(), TaskState::Succeeded, "{self:?}");
        (self.started.unwrap(), self.ended.unwrap().0)
    }

    pub fn state(&self) -> TaskState {
        let unfinished = if self.started.is_some() { TaskState::Started } else { TaskState::Queued };
        self.ended.map_or(unfinished, |(_, state)| state)
    }
}

pub struct Play {
    pub stage: Stage,
    pub events: Vec<Event>,
    hz: u32,
}

impl Play {
    pub fn step(&mut self) {
        self.stage.step();
        self.events.extend(self.stage.simulation_mut().drain_events());
    }

    /// One of a game's frames. Gives the ticks in it.
    pub fn advance(&mut self, seconds: f32) -> u32 {
        let ticks = self.stage.advance(seconds).unwrap();
        self.events.extend(self.stage.simulation_mut().drain_events());
        ticks
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        (0..(seconds * f64::from(self.hz)).round() as u64).for_each(|_| self.step());
        self
    }

    /// An agent after each tick.
    pub fn trace(&mut self, agent: &str, seconds: f64) -> Vec<AgentState> {
        let ticks = 0..(seconds * f64::from(self.hz)).round() as u64;
        ticks.map(|_| self.run(1.0 / f64::from(self.hz)).agent(agent)).collect()
    }

    /// Its gaze, likewise.
    pub fn gazes(&mut self, agent: &str, seconds: f64) -> Vec<Gaze> {
        let ticks = 0..(seconds * f64::from(self.hz)).round() as u64;
        ticks.map(|_| self.run(1.0 / f64::from(self.hz)).gaze(agent)).collect()
    }

    #[track_caller]
    pub fn gaze(&self, agent: &str) -> Gaze {
        self.stage.simulation().gaze(self.agent(agent).id).unwrap()
    }

    pub fn save(&mut self, path: &str, text: &str) -> &mut Self {
        self.stage.reload([FileChange::saved(path, text)]);
        self.events.extend(self.stage.simulation_mut().drain_events());
        self
    }

    /// Loads a saved game, and forgets the events so far.
    #[track_caller]
    pub fn load(&mut self, save: &[u8]) -> &mut Self {
        self.stage.load(save).unwrap();
        self.events = self.stage.simulation_mut().drain_events().collect();
        self.hz = self.stage.simulation().hz();
        self
    }

    pub fn step_from_a_save(&mut self) {
        let save = self.stage.save();
        self.load(&save).step();
    }

    pub fn simulation(&mut self) -> &mut Simulation {
        self.stage.simulation_mut()
    }

    #[track_caller]
    pub fn id(&self, name: &str) -> ThingId {
        self.stage.simulation().find(name).unwrap()
    }

    #[track_caller]
    pub fn agent(&self, name: &str) -> AgentState {
        let simulation = self.stage.simulation();
        simulation.agent(simulation.find_agent(name).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn position(&self, name: &str) -> lookalive_engine::glam::Vec3 {
        self.stage.simulation().thing(self.id(name)).unwrap().position
    }

    /// How many items.
    pub fn held_by(&self, agent: AgentId) -> usize {
        self.stage.simulation().things().filter(|thing| thing.holder == Some(agent.into())).count()
    }

    /// Plays until the first `count` tasks have ended, calling `watch` after each tick.
    #[track_caller]
    pub fn finish(&mut self, count: usize, most_seconds: f64, mut watch: impl FnMut(&Self)) -> &mut Self {
        let is_end = |event: &&Event| matches!(event.kind, EventKind::Task { id, state, .. } if id <= count as u64 && state != TaskState::Started);
        let mut ended = self.events.iter().filter(is_end).count();
        while ended < count {
            assert!(
                self.stage.simulation().time() < most_seconds,
                "only {ended} of {count} tasks have ended"
            );
            let known = self.events.len();
            self.step();
            self.assert_no_problems();
            ended += self.events[known..].iter().filter(is_end).count();
            watch(self);
        }
        self
    }

    #[track_caller]
    pub fn assert_no_problems(&self) {
        let problems: Vec<String> = self.stage.problems().iter().map(Diagnostic::render).collect();
        assert!(problems.is_empty(), "{}", problems.join("\n"));
    }

    #[track_caller]
    pub fn problem(&self) -> String {
        let problems = self.stage.problems();
        assert_eq!(problems.len(), 1, "{problems:#?}");
        problems[0].to_string()
    }

    pub fn looks(&self, of: &str) -> Vec<Look> {
        let looks = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Look { agent, at, why, candidates, .. } if agent.as_str() == of => Some(Look {
                time: event.time,
                at: at.as_deref().unwrap_or_default().into(),
                why: *why,
                candidates: candidates.clone(),
            }),
            _ => None,
        });
        looks.collect()
    }

    /// The first decision at or after a time.
    #[track_caller]
    pub fn look_from(&self, agent: &str, time: f64) -> Look {
        self.looks(agent).into_iter().find(|look| look.time >= time - 1e-9).expect("a look")
    }

    pub fn prints(&self) -> Vec<&str> {
        let prints = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Print { text, .. } => Some(text.as_str()),
            _ => None,
        });
        prints.collect()
    }

    pub fn reloads(&self) -> Vec<(&str, bool)> {
        let reloads = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Reload { file, ok, .. } => Some((file.as_str(), *ok)),
            _ => None,
        });
        reloads.collect()
    }

    /// By id, which counts from 1. It also checks that the task starts and ends at most once.
    #[track_caller]
    pub fn task(&self, wanted: u64) -> TaskEvent {
        let mut task = TaskEvent::default();
        for event in &self.events {
            match &event.kind {
                EventKind::Task { id, state, reason, .. } if *id == wanted => {
                    assert!(task.ended.is_none(), "task {id} has an event after its end");
                    match state {
                        TaskState::Started => assert!(task.started.replace(event.time).is_none()),
                        state => task.ended = Some((event.time, *state)),
                    }
                    task.reason = reason.clone().unwrap_or_default();
                }
                _ => {}
            }
        }
        task
    }
}
