//! A route as a table, as GeoJSON and as a TSPLIB tour.

use std::io::{self, Write};

use lasius_table::{Cell, Sheet, name_key};
use serde_json::json;

use super::{Problem, Route};

impl Route {
    /// The user's own rows as travelled, with each leg's cost and the running total.
    pub fn sheet<'a>(&'a self, problem: &'a Problem) -> Sheet<'a> {
        let legs = Sheet::running(self.path.windows(2).map(|leg| problem.cost(leg[0], leg[1])));
        let rows = problem.rows.as_ref();
        let width = rows.map_or(0, |rows| rows.width());
        let title = |column: usize| {
            rows.and_then(|rows| rows.header().get(column).cloned())
                .unwrap_or_else(|| format!("column {}", column + 1))
        };
        let own: Vec<String> = (0..width).map(title).collect();
        let named = rows.is_some() && problem.names.is_some();
        let unused = |name: &str| {
            let mut name = name.to_string();
            while own.iter().any(|own| name_key(own) == name_key(&name)) {
                name.insert_str(0, "route_");
            }
            name
        };
        let unit = problem.unit().map_or(String::new(), |unit| format!("_{unit}"));
        let mut header = vec![unused("visit")];
        header.extend((!named).then(|| unused("stop")));
        header.extend(own.iter().cloned());
        header.extend([unused(&format!("leg{unit}")), unused(&format!("total{unit}"))]);
        let row =
            move |visit: usize| {
                let stop = self.path[visit];
                let mut cells = vec![Cell::Number((visit + 1) as f64)];
                cells.extend((!named).then(|| match &problem.names {
                    Some(names) => Cell::verbatim(&names[stop]),
                    None => Cell::Number((stop + 1) as f64),
                }));
                cells.extend(rows.iter().flat_map(|rows| {
                    (0..width).map(|column| Cell::verbatim(rows.cell(stop, column)))
                }));
                cells.extend(legs[visit].map(Cell::Number));
                cells
            };
        Sheet { header, rows: self.path.len(), row: Box::new(row) }
    }

    /// The line, cut where it crosses the date line as RFC 7946 asks, and a point for each stop.
    pub fn write_geojson(&self, problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
        let map = problem.map().ok_or_else(|| io::Error::other("the stops have no coordinates"))?;
        let position = |stop: usize| match map.points[stop] {
            [lat, lon, _] if map.geographic => {
                [if lon.abs() > 180.0 { lon - 360f64.copysign(lon) } else { lon }, lat]
            }
            [x, y, _] => [x, y],
        };
        let mut parts = Vec::new();
        let mut line = vec![position(self.path[0])];
        for leg in self.path.windows(2) {
            let (from, to) = (position(leg[0]), position(leg[1]));
            if map.geographic && (to[0] - from[0]).abs() > 180.0 {
                let edge = 180f64.copysign(from[0]);
                let share = (edge - from[0]) / (to[0] + 2.0 * edge - from[0]);
                let latitude =
                    from[1] + if share.is_finite() { share * (to[1] - from[1]) } else { 0.0 };
                line.push([edge, latitude]);
                parts.push(std::mem::replace(&mut line, vec![[-edge, latitude]]));
            }
            line.push(to);
        }
        line.resize(line.len().max(2), line[0]);
        parts.push(line);
        write!(
            out,
            r#"{{"type":"FeatureCollection","features":[{{"type":"Feature","properties":{{"cost":{}}},"geometry":"#,
            json!(self.cost)
        )?;
        if let [line] = &parts[..] {
            write!(out, r#"{{"type":"LineString","coordinates":"#)?;
            serde_json::to_writer(&mut *out, line)?;
        } else {
            write!(out, r#"{{"type":"MultiLineString","coordinates":"#)?;
            serde_json::to_writer(&mut *out, &parts)?;
        }
        write!(out, "}}}}")?;
        for (visit, &stop) in (1..).zip(&self.order) {
            let (name, [x, y]) = (json!(problem.name(stop)), position(stop));
            write!(
                out,
                ",\n{{\"type\":\"Feature\",\"properties\":{{\"visit\":{visit},\"name\":{name}}},"
            )?;
            write!(out, r#""geometry":{{"type":"Point","coordinates":[{x:?},{y:?}]}}}}"#)?;
        }
        writeln!(out, "]}}")
    }

    pub fn write_tour(&self, problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "NAME : lasius.tour\nCOMMENT : Length = {}\nTYPE : TOUR", self.cost)?;
        writeln!(out, "DIMENSION : {}\nTOUR_SECTION", self.order.len())?;
        let numbers = problem.tour_numbers();
        self.order.iter().try_for_each(|&stop| writeln!(out, "{}", numbers[stop]))?;
        writeln!(out, "-1\nEOF")
    }
}

impl Problem {
    /// Each stop's number in a TSPLIB tour: its name if those are 1 to n, else its place from 1.
    pub(crate) fn tour_numbers(&self) -> Vec<usize> {
        let named: Vec<usize> =
            (0..self.stops()).map_while(|stop| self.name(stop).parse().ok()).collect();
        let mut sorted = named.clone();
        sorted.sort_unstable();
        if sorted.into_iter().eq(1..=self.stops()) { named } else { (1..=self.stops()).collect() }
    }
}
