//! Keeps a grid on a chequered board from frame to frame.

use anyhow::Result;
use glam::{DVec2, IVec2};
use opencv::core::{self, Point2f, Size, TermCriteria, Vector};
use opencv::imgproc;

use super::flow::{self, from_cv, to_cv};
use super::grid::Tracked;
use super::{Frame, Grey, Homography, Pyramid, checker, median};

/// Junctions that must stand where they stood for the board to count as unmoved, and to fit a moved one.
const ENOUGH_TO_STAY: usize = 4;
const ENOUGH_TO_FIT: usize = 9;
/// In cells. Following less than this would only shake the grid.
const NEGLIGIBLE_SHIFT: f64 = 0.035;

type Junctions = Vec<(IVec2, DVec2)>;

pub struct Tracker {
    pub plane: Homography,
    cells: i32,
    level: usize,
    /// Where junctions were seen when the grid was fitted. A bent board or lens keeps them off the grid.
    anchors: Junctions,
    /// The last picture in which the grid was right.
    previous: Grey,
}

impl Tracker {
    pub fn new(pyramid: &mut Pyramid, plane: Homography, cells: i32) -> Result<Self> {
        let (long, short) = plane.cell_size(DVec2::splat(f64::from(cells) / 2.0));
        let level = Pyramid::level_for(long.min(1.5 * short), 22.0);
        let previous = pyramid.grey(level)?;
        Ok(Self { plane, cells, level, anchors: junctions(&previous, &plane, cells)?, previous })
    }

    /// Optical flow is only for `continuous` video: between photos it would slip by whole cells.
    pub fn follow(&mut self, pyramid: &mut Pyramid, frame: &Frame) -> Result<Tracked> {
        let continuous = !frame.settled;
        let grey = pyramid.grey(self.level)?;
        if (grey.width, grey.height) != (self.previous.width, self.previous.height) {
            return Ok(Tracked::Unseen);
        }
        let seen = junctions(&grey, &self.plane, self.cells)?;
        let shift = |&(node, point): &(IVec2, DVec2)| {
            let anchor = self.anchors.iter().find(|anchor| anchor.0 == node)?.1;
            let negligible = (NEGLIGIBLE_SHIFT * self.plane.cell_size(node.as_dvec2()).1).max(0.5 / grey.scale);
            Some(anchor.distance(point) / negligible)
        };
        let shifts: Vec<f64> = seen.iter().filter_map(shift).collect();
        let unmoved = shifts.iter().filter(|&&shift| shift < 1.0).count();
        if unmoved >= ENOUGH_TO_STAY && unmoved * 3 >= shifts.len() * 2 {
            let fresh = seen.into_iter().filter(|new| self.anchors.iter().all(|anchor| anchor.0 != new.0));
            self.anchors.extend(fresh.collect::<Junctions>());
            self.previous = grey;
            return Ok(Tracked::Unmoved);
        }
        let guess = if continuous { self.flow(&grey)?.unwrap_or(self.plane) } else { self.plane };
        let needed = if continuous { self.anchors.len() / 3 } else { self.anchors.len() * 2 / 3 };
        match snap(&grey, guess, self.cells)? {
            Some((plane, anchors)) if anchors.len() >= needed => {
                (self.plane, self.anchors, self.previous) = (plane, anchors, grey);
                Ok(Tracked::Moved)
            }
            _ => Ok(Tracked::Unseen),
        }
    }

    fn flow(&self, grey: &Grey) -> Result<Option<Homography>> {
        let nodes: Vec<DVec2> = checker::inner_nodes(self.cells + 2).map(|node| (node - 1).as_dvec2()).collect();
        let points = Vec::from_iter(nodes.iter().map(|&node| self.plane.map(node)));
        let followed = flow::together(&self.previous, grey, &points, 2.0)?;
        let pairs = Vec::from_iter(followed.into_iter().map(|(index, point)| (nodes[index], point / grey.scale)));
        Ok(Homography::fit(&pairs).filter(|_| pairs.len() >= 2 * ENOUGH_TO_FIT))
    }
}

/// Pulls a nearly right grid onto the pattern, so that errors cannot add up.
pub fn snap(grey: &Grey, mut plane: Homography, cells: i32) -> Result<Option<(Homography, Junctions)>> {
    let mut seen = Vec::new();
    for _ in 0..2 {
        seen = junctions(grey, &plane, cells)?;
        for tolerance in [0.15, 0.08] {
            let pairs: Vec<_> = seen.iter().map(|(node, point)| (node.as_dvec2(), *point)).collect();
            let Some(fitted) = Homography::fit(&pairs).filter(|_| pairs.len() >= ENOUGH_TO_FIT) else {
                return Ok(None);
            };
            plane = fitted;
            let back = plane.inverse();
            seen.retain(|(node, point)| back.map(*point).distance(node.as_dvec2()) < tolerance);
        }
    }
    let span = |axis: usize| {
        let places = || seen.iter().map(|junction| junction.0[axis]);
        places().max().unwrap_or(0) - places().min().unwrap_or(0)
    };
    Ok((seen.len() >= ENOUGH_TO_FIT && span(0).min(span(1)) >= 2).then_some((plane, seen)))
}

/// The junctions that are in plain view near where the grid expects them.
fn junctions(grey: &Grey, plane: &Homography, cells: i32) -> Result<Junctions> {
    let short = plane.cell_size(DVec2::splat(f64::from(cells) / 2.0)).1 * grey.scale;
    let radius = (0.2 * short).clamp(2.0, 7.0) as i32;
    let nodes: Vec<IVec2> =
        checker::inner_nodes(cells).filter(|n| grey.at(plane.map(n.as_dvec2())).is_some()).collect();
    if nodes.is_empty() || grey.width.min(grey.height) < 20 {
        return Ok(Vec::new());
    }
    let starts: Vector<Point2f> = nodes.iter().map(|node| to_cv(plane.map(node.as_dvec2()) * grey.scale)).collect();
    let mut points = starts.clone();
    let stop = TermCriteria::new(core::TermCriteria_COUNT + core::TermCriteria_EPS, 8, 0.05)?;
    imgproc::corner_sub_pix(&grey.mat()?, &mut points, Size::new(radius, radius), Size::new(-1, -1), stop)?;
    let back = plane.inverse();
    // OpenCV hands back the starting point when it finds no corner.
    let converged = nodes.into_iter().zip(points).zip(starts).filter(|((_, point), start)| point != start);
    let measured: Vec<_> = converged
        .map(|((node, point), _)| {
            let point = from_cv(point) / grey.scale;
            let offset = glam::DMat3::from_translation(back.map(point) - node.as_dvec2());
            (node, point, checker::contrast(grey, &plane.after(offset), node))
        })
        .collect();
    let usual = median(measured.iter().map(|junction| junction.2).filter(|&contrast| contrast > 2.0));
    let clear = measured.into_iter().filter(|junction| junction.2 > (0.35 * usual).max(2.0));
    Ok(clear.map(|(node, point, _)| (node, point)).collect())
}
