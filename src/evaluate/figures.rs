//! The figures of an evaluation. A share is None where there was nothing to count.

use std::fmt;

use serde::Serialize;

use super::marks::{Marks, Property, Region};

#[derive(Serialize)]
pub struct Figures {
    #[serde(skip)]
    region: &'static str,
    pub pictures: usize,
    found: Option<f64>,
    exact: Option<f64>,
    within_one: Option<f64>,
    mistakes_per_picture: Option<f64>,
    error: Option<f64>,
    sure: Option<f64>,
    exact_when_sure: Option<f64>,
    missed: usize,
    invented: usize,
    pub properties: Vec<PropertyFigures>,
}

#[derive(Serialize)]
pub struct PropertyFigures {
    pub name: &'static str,
    /// Of the regions that were found.
    right: Option<f64>,
    pub classes: Vec<Class>,
}

#[derive(Serialize)]
pub struct Class {
    pub name: String,
    count: usize,
    precision: Option<f64>,
    recall: Option<f64>,
    f1: Option<f64>,
    /// How often it was read as each class.
    pub read_as: Vec<usize>,
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.2}%", 100.0 * share))
}

impl Figures {
    /// A picture that gave no reading is wrong in every region.
    pub fn new(region: &'static str, properties: Vec<Property>, marks: &[Marks]) -> Self {
        let count = |holds: fn(&Marks) -> bool| marks.iter().filter(|marks| holds(marks)).count();
        let regions = || marks.iter().flat_map(|marks| &marks.regions);
        let mistakes = marks.iter().map(Marks::mistakes).sum();
        let figures_of = |(index, property)| PropertyFigures::new(index, property, regions());
        Self {
            region,
            pictures: marks.len(),
            found: share(count(|marks| marks.found == Some(true)), count(|marks| marks.found.is_some())),
            exact: share(count(|marks| marks.mistakes() == 0), marks.len()),
            within_one: share(count(|marks| marks.mistakes() <= 1), marks.len()),
            mistakes_per_picture: share(mistakes, marks.len()),
            error: share(mistakes, regions().filter(|region| region.truth.is_some()).count()),
            sure: share(count(|marks| marks.sure), marks.len()),
            exact_when_sure: share(count(|marks| marks.sure && marks.mistakes() == 0), count(|marks| marks.sure)),
            missed: regions().filter(|region| region.read.is_none()).count(),
            invented: regions().filter(|region| region.truth.is_none()).count(),
            properties: properties.into_iter().enumerate().map(figures_of).collect(),
        }
    }

    pub fn headlines(&self) -> Vec<(String, String)> {
        let region = self.region;
        vec![
            ("Pictures".into(), self.pictures.to_string()),
            ("Found".into(), percent(self.found)),
            ("Exact".into(), percent(self.exact)),
            ("Within one mistake".into(), percent(self.within_one)),
            (format!("Wrong {region}s a picture"), format!("{:.2}", self.mistakes_per_picture.unwrap_or(0.0))),
            (format!("Error a {region}"), percent(self.error)),
            (format!("Missed {region}s"), self.missed.to_string()),
            (format!("Invented {region}s"), self.invented.to_string()),
            ("With no doubt".into(), percent(self.sure)),
            ("Exact, of those".into(), percent(self.exact_when_sure)),
        ]
    }
}

/// One region's true and read class of one property.
struct Outcome {
    truth: Option<usize>,
    read: Option<usize>,
}

impl Class {
    fn new(class: usize, property: &Property, outcomes: &[Outcome]) -> Self {
        let mut count = 0;
        let mut read_as = vec![0; property.classes.len()];
        for outcome in outcomes.iter().filter(|outcome| outcome.truth == Some(class)) {
            count += 1;
            if let Some(times) = outcome.read.and_then(|read| read_as.get_mut(read)) {
                *times += 1;
            }
        }
        let right = read_as[class];
        let times_read = outcomes.iter().filter(|outcome| outcome.read == Some(class)).count();
        Self {
            name: property.classes[class].clone(),
            count,
            precision: share(right, times_read),
            recall: share(right, count),
            f1: share(2 * right, times_read + count),
            read_as,
        }
    }
}

impl PropertyFigures {
    fn new<'a>(index: usize, property: Property, regions: impl Iterator<Item = &'a Region>) -> Self {
        let class_of = |classes: &Option<Vec<usize>>| classes.as_ref().map(|classes| classes[index]);
        let outcomes: Vec<Outcome> =
            regions.map(|region| Outcome { truth: class_of(&region.truth), read: class_of(&region.read) }).collect();
        let right = outcomes.iter().filter(|outcome| outcome.truth == outcome.read).count();
        let found = outcomes.iter().filter(|outcome| outcome.truth.is_some() && outcome.read.is_some()).count();
        Self {
            name: property.name,
            right: share(right, found),
            classes: (0..property.classes.len()).map(|class| Class::new(class, &property, &outcomes)).collect(),
        }
    }

    pub fn heading(&self) -> String {
        format!("The {} is right on {} of those found", self.name, percent(self.right))
    }

    /// The first row is the heading.
    pub fn class_table(&self) -> Vec<[String; 5]> {
        let row = |class: &Class| {
            [
                class.name.clone(),
                class.count.to_string(),
                percent(class.precision),
                percent(class.recall),
                percent(class.f1),
            ]
        };
        let heading = ["Class", "Count", "Precision", "Recall", "F1"].map(String::from);
        std::iter::once(heading).chain(self.classes.iter().map(row)).collect()
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (name, value) in self.headlines() {
            writeln!(formatter, "{name:<26}{value:>8}")?;
        }
        for property in &self.properties {
            writeln!(formatter, "\n{}", property.heading())?;
            for [name, count, precision, recall, f1] in property.class_table() {
                writeln!(formatter, "{name:<16}{count:>8}{precision:>11}{recall:>10}{f1:>10}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_match_a_worked_example() {
        let region = |(truth, read): (usize, Option<usize>)| Region {
            truth: Some(vec![truth]),
            read: read.map(|read| vec![read]),
        };
        let marks = |regions: [_; 2], found, sure| Marks { regions: regions.map(region).into(), found, sure };
        let all = [
            marks([(0, Some(0)), (1, Some(1))], Some(true), true),
            marks([(0, Some(1)), (1, Some(1))], None, true),
            marks([(0, None), (1, None)], Some(false), false),
            marks([(0, Some(0)), (0, Some(0))], None, false),
        ];
        let property = Property { name: "letter", classes: ["a", "b", "c"].map(String::from).into() };
        let figures = Figures::new("square", vec![property], &all);
        let values: Vec<String> = figures.headlines().into_iter().map(|headline| headline.1).collect();
        assert_eq!(values, ["4", "50.00%", "50.00%", "75.00%", "0.75", "37.50%", "2", "0", "50.00%", "50.00%"]);
        let figures = &figures.properties[0];
        assert_eq!(figures.heading(), "The letter is right on 83.33% of those found");
        assert_eq!(figures.class_table()[1], ["a", "5", "100.00%", "60.00%", "75.00%"]);
        assert_eq!(figures.class_table()[2], ["b", "3", "66.67%", "66.67%", "66.67%"]);
        assert_eq!(figures.class_table()[3], ["c", "0", "-", "-", "-"]);
        assert_eq!(figures.classes[0].read_as, [3, 1, 0]);
    }
}
