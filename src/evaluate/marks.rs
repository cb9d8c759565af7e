//! How the reading of one picture compares with its label.

use glam::DVec2;

/// How far a corner may be from its label, in cells. Any further, and it is nearer to the next line of the grid.
const CORNER_TOLERANCE: f64 = 0.5;

/// Something that is read of every region, and the classes that it can have.
pub struct Property {
    pub name: &'static str,
    pub classes: Vec<String>,
}

/// The index of a class for each property. With no truth the region was invented, and with no reading it was missed.
pub struct Region {
    pub truth: Option<Vec<usize>>,
    pub read: Option<Vec<usize>>,
}

pub struct Marks {
    pub regions: Vec<Region>,
    /// Whether the regions were found where they are, and no others. None if the label cannot tell.
    pub found: Option<bool>,
    /// The reader flagged no doubt.
    pub sure: bool,
}

impl Marks {
    pub fn mistakes(&self) -> usize {
        self.regions.iter().filter(|region| region.truth != region.read).count()
    }
}

/// Whether each true corner of a grid `cells` wide is close to a found one.
pub fn corners_agree(truth: [DVec2; 4], found: [DVec2; 4], cells: u8) -> bool {
    let perimeter: f64 = (0..4).map(|index| found[index].distance(found[(index + 1) % 4])).sum();
    let cell_width = perimeter / (4.0 * f64::from(cells));
    truth.iter().all(|corner| found.iter().any(|other| corner.distance(*other) < CORNER_TOLERANCE * cell_width))
}
