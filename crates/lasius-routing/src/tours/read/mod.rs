//! From a user's file and wishes to a problem.

pub(crate) mod edges;
mod initial;
mod matrix;
mod points;
mod shape;
mod tsplib;

use std::path::Path;

use lasius_colony::Kind::{OneOf, Switch, Text};
use lasius_colony::{Result, parameters, words};
use lasius_table::{Content, ReadOptions, Table};

use super::Problem;

words! {
    /// What a table holds.
    pub enum Input {
        Points = "points",
        Matrix = "matrix",
        Edges = "edges",
    }
}

parameters! {
    /// What is asked of the route, and how to read its table. Columns go by header or number.
    pub struct Options {
        /// Start at this stop (default: the first)
        start: String = "NAME" Text;
        /// End at this stop, without returning
        end: String = "NAME" Text;
        /// Do not return to the start; ends that are not given are free
        open: bool = "" Switch;
        /// Each row of an edge list holds for its own direction only
        directed: bool = "" Switch;
        /// A road network whose junctions may be passed again
        revisit: bool = "" Switch;
        /// Today's route, to start from and to show the saving against
        initial: String = "FILE" Text;
        /// What the table holds, if that is not clear from it
        input: Input = "KIND" OneOf(Input::WORDS);
        /// The column of names
        name_column: String = "COLUMN" Text;
        /// The column of x coordinates
        x: String = "COLUMN" Text;
        /// The column of y coordinates
        y: String = "COLUMN" Text;
        /// The column of z coordinates
        z: String = "COLUMN" Text;
        /// The column of latitudes
        lat: String = "COLUMN" Text;
        /// The column of longitudes
        lon: String = "COLUMN" Text;
        /// The column where an edge starts
        from_column: String = "COLUMN" Text;
        /// The column where an edge ends
        to_column: String = "COLUMN" Text;
        /// The column of an edge's cost
        cost_column: String = "COLUMN" Text;
    }
}

impl Problem {
    /// Reads a TSPLIB file, or a table of points, costs or edges, and applies the options.
    pub fn read(path: impl AsRef<Path>, options: &Options, reading: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        match lasius_table::read(path, reading, tsplib::recognises)? {
            Content::Text(text) => {
                tsplib::problem(&text).map_err(|error| error.at(path.display()))?
            }
            Content::Table(table) => shape::interpret(table, options)?,
        }
        .with_options(options)
    }

    /// Like [`Problem::read`], for a table that is already in memory.
    pub fn from_table(table: Table, options: &Options) -> Result<Self> {
        shape::interpret(table, options)?.with_options(options)
    }

    /// Applies the options that shape the route.
    pub fn with_options(mut self, options: &Options) -> Result<Self> {
        if let Some(name) = &options.start {
            self.start = Some(self.find(name).map_err(|error| error.at("start"))?);
        }
        if let Some(name) = &options.end {
            self.end = Some(self.find(name).map_err(|error| error.at("end"))?);
        }
        self.open |= options.open == Some(true) || self.end.is_some();
        if options.revisit == Some(true) {
            self = self.revisiting();
        }
        match &options.initial {
            Some(file) => {
                let order = initial::read(Path::new(file), &self)?;
                self.with_initial(order).map_err(|error| error.at(file))
            }
            None => Ok(self),
        }
    }
}
