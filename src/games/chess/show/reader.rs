//! Chess for `kibitz read`: a method of reading, and an engine for the best moves.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::clock;
use super::describe::Report;
use crate::games::chess::options::{self, ReadOptions};
use crate::games::chess::record::advise::Adviser;
use crate::games::chess::see;
use crate::games::chess::see::photo::end_to_end::EndToEnd;
use crate::games::chess::see::photo::relative::Relative;
use crate::games::chess::see::photo::{BoardReader, Method, PositionReading};
use crate::games::{self, Settings};
use crate::vision::Picture;
use crate::vision::model::Nets;

pub struct Reader {
    pub method: Box<dyn Method>,
    /// With these, it reads clocks and no board.
    clock_nets: Option<Nets>,
    adviser: Option<Adviser>,
    options: ReadOptions,
}

impl Reader {
    pub fn open(settings: &Settings<ReadOptions>) -> Result<Self> {
        let adviser = settings.hints.then(|| Adviser::new(settings.options.engine.path.as_deref())).transpose()?;
        let calibration = settings.options.reading.calibration.as_deref();
        let only_model = || {
            let fits = settings.models.len() == 1 && calibration.is_none();
            ensure!(fits, "a whole-picture method takes one --model and no --calibration");
            Ok(&settings.models[0])
        };
        let clock_nets = settings.options.clock.then(|| see::clock::with_files(&settings.models)).transpose()?;
        let method: Box<dyn Method> = match settings.options.reading.method {
            _ if settings.options.clock => Box::new(BoardReader::open(&[], None)?),
            Some(options::Method::EndToEnd) => Box::new(EndToEnd::open(only_model()?)?),
            Some(options::Method::Relative) => Box::new(Relative::open(only_model()?)?),
            Some(options::Method::Squares) | None => {
                let reader = BoardReader::open(&settings.models, calibration)?;
                // Decoding the first photo takes only one core.
                reader.nets.load_for_a_photo();
                Box::new(reader)
            }
        };
        Ok(Self { method, clock_nets, adviser, options: settings.options.clone() })
    }

    /// With no advice on a position that is probably wrong.
    fn report<'a>(&mut self, reading: &'a PositionReading) -> Report<'a> {
        let others = reading.others.iter().map(|other| self.report(other)).collect();
        let mut report = Report { reading, turn: self.options.turn, hints: Vec::new(), others };
        for position in report.positions().filter(|_| !reading.is_probably_wrong()).collect::<Vec<_>>() {
            let Some(adviser) = &mut self.adviser else { break };
            match adviser.hint_in(&position) {
                Ok(hint) => report.hints.extend(hint.map(|hint| (position.turn(), hint))),
                // The positions are still worth having without best moves.
                Err(reason) => {
                    tracing::warn!("{reason}");
                    self.adviser = None;
                }
            }
        }
        report
    }
}

impl games::Reader for Reader {
    fn describe(&mut self, picture: &Arc<Picture>, annotate: bool) -> Result<games::Description> {
        if let Some(nets) = &self.clock_nets {
            return clock::describe(nets, picture, annotate);
        }
        let reading = self.method.read(picture, self.options.known.into())?;
        let report = self.report(&reading);
        let annotated = annotate.then(|| report.draw(picture)).transpose()?;
        Ok(games::Description { text: report.text(), json: report.json(), annotated })
    }
}
