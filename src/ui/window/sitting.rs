//! One game from one source in the window: its keys, and what each frame shows.

use anyhow::Result;

use super::corners::Handles;
use super::keys::{self, Action, Prompt};
use super::{Display, Next, paint};
use crate::canvas::stage;
use crate::games::view::{Hints, Line, Request, Scene, View};
use crate::games::{Game, Observer};
use crate::table::{Pipeline, Status};
use crate::vision::Frame;

pub struct Sitting<'a, G: Game> {
    pipeline: &'a Pipeline<G>,
    may_switch: &'a dyn Fn() -> Result<()>,
    view: G::View,
    prompt: Option<Prompt<G::Correction>>,
    handles: Option<Handles>,
}

impl<'a, G: Game> Sitting<'a, G> {
    pub fn new(pipeline: &'a Pipeline<G>, may_switch: &'a dyn Fn() -> Result<()>) -> Self {
        Self { pipeline, may_switch, view: G::View::default(), prompt: None, handles: None }
    }

    /// Takes the keys pressed and shows a frame, unless a key ends the sitting.
    pub fn refresh(&mut self, display: &mut Display) -> Result<Option<Next>> {
        let status = self.pipeline.status();
        status.refusal.iter().for_each(|refusal| display.notify(refusal.clone()));
        while let Ok(keystroke) = display.keystrokes.try_recv() {
            match keys::press(&mut self.prompt, keystroke) {
                Some(Action::Shortcut('q')) => return Ok(Some(Next::Quit)),
                Some(Action::Shortcut('g')) => return Ok(Some(Next::Game)),
                Some(Action::Shortcut('v')) => match (self.may_switch)() {
                    Ok(()) => return Ok(Some(Next::Camera)),
                    Err(reason) => display.notify(reason.to_string()),
                },
                Some(Action::Shortcut(letter)) => self.shortcut(letter, display, &status),
                Some(Action::Answer(correction)) => self.pipeline.correct(correction),
                Some(Action::Dismiss) => (display.help, self.handles) = (false, None),
                None => {}
            }
        }
        display.fit_canvas()?;
        self.draw(display, &status)?;
        display.present().map(|()| None)
    }

    fn shortcut(&mut self, letter: char, display: &mut Display, status: &Status<G>) {
        match letter {
            'h' => {
                display.toggle_hints(G::NAME);
                self.pipeline.set_hints(display.hints(G::NAME) == Hints::On);
            }
            'c' if G::View::PIN.is_some() => {
                let frame = status.frame.as_ref().filter(|_| self.handles.is_none());
                self.handles = frame.map(|frame| Handles::new(G::View::corners(&status.sight), frame.size()));
            }
            's' => display.save_snapshot(),
            '?' | '/' => display.help ^= true,
            _ => match self.view.press(letter, &scene(display, status)) {
                Some(Request::Correct(correction)) => {
                    self.handles = None;
                    self.pipeline.correct(correction);
                }
                Some(Request::Ask(question, answer)) => {
                    self.prompt = Some(Prompt { question, typed: String::new(), is_secret: false, answer })
                }
                Some(Request::AskInSecret(question, answer)) => {
                    self.prompt = Some(Prompt { question, typed: String::new(), is_secret: true, answer })
                }
                None => {}
            },
        }
    }

    fn draw(&mut self, display: &mut Display, status: &Status<G>) -> Result<()> {
        let (scene, pressed_at) = (scene(display, status), display.pressed_at());
        let line = self.status_line(display.notice(), status, &scene);
        let canvas = &mut display.canvas;
        if let Some(to_window) = stage::picture(canvas, status.frame.as_ref().map(Frame::picture).as_deref())? {
            self.view.draw_on_table(canvas, &to_window, &scene);
            if let Some((handles, pin)) = self.handles.as_mut().zip(G::View::PIN) {
                handles
                    .drag(pressed_at, &to_window)
                    .into_iter()
                    .for_each(|corners| self.pipeline.correct(pin(corners)));
                handles.draw(canvas, &to_window);
            }
        }
        let (Line::Warning(text) | Line::News(text) | Line::Idle(text)) = &line;
        let (mut panel, bottom) = paint::panel(canvas, text, matches!(line, Line::Warning(_)));
        self.view.draw_panel(&mut panel, bottom, &scene);
        if display.help {
            paint::help(canvas, G::View::KEYS);
        }
        Ok(())
    }

    /// The one thing that the user most needs to know.
    fn status_line(&self, notice: Option<&str>, status: &Status<G>, scene: &Scene<G::View>) -> Line {
        if let Some(Prompt { question, typed, is_secret, .. }) = &self.prompt {
            let typed = if *is_secret { &"•".repeat(typed.chars().count()) } else { typed };
            Line::News(format!("{question}: {typed}▏"))
        } else if self.handles.is_some() && notice.is_none() {
            Line::News("Drag each handle to an outer corner of the squares, then press C".into())
        } else if let Some(trouble) =
            notice.or(status.source_trouble.as_deref()).or(G::Observer::trouble(&status.sight))
        {
            Line::Warning(trouble.into())
        } else {
            match self.view.status(scene) {
                Line::Idle(_) if status.source_ended => Line::News("The recording has ended. Press Q to quit".into()),
                line => line,
            }
        }
    }
}

fn scene<'a, G: Game>(display: &Display, status: &'a Status<G>) -> Scene<'a, G::View> {
    let (hints, hint_trouble) = (display.hints(G::NAME), status.hint_trouble.as_deref());
    Scene { record: &status.record, sight: &status.sight, hints, hint_trouble }
}
