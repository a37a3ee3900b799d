//! A square table of costs, with or without names along its top and side.

use std::collections::HashMap;

use lasius_colony::{Result, ensure};
use lasius_table::{Table, is_number};

use super::shape::{counts_up, is_numeric};
use crate::tours::Problem;
use crate::tours::problem::{MOST_MATRIX_STOPS, check_count, cost_fault};

/// The header row of a matrix whose first column repeats the names, or whose header counts up.
pub fn find_labels(table: &Table) -> Option<usize> {
    (0..table.rows().min(40)).find(|&row| {
        // Text tables drop an empty corner, so the names are the row's last cells.
        let width =
            (row + 1..table.rows()).take(2).map(|row| table.row_width(row)).max().unwrap_or(0);
        let skip = usize::from(table.row_width(row) >= width || table.cell(row, 0).is_empty());
        let mut top: Vec<&str> = table.row(row).skip(skip).collect();
        let corner_is_cost = skip == 1 && is_number(table.cell(row, 0));
        let numbered = table.row_width(row) > 3
            && table.rows() - row - 1 == table.row_width(row)
            && counts_up(table.row(row));
        let mut side: Vec<&str> = table.column(0).skip(row + 1).take(top.len()).collect();
        top.sort_unstable();
        side.sort_unstable();
        numbered || top.len() > 1 && !corner_is_cost && top == side
    })
}

pub fn problem(table: &Table, labelled: bool) -> Result<Problem> {
    let (origin, stops) = (&table.origin, table.rows());
    check_count(stops, MOST_MATRIX_STOPS, "a matrix").map_err(|error| error.at(origin))?;
    let top = &table.header()[table.header().len().saturating_sub(stops)..];
    let widest = (0..stops).map(|row| table.row_width(row)).max().unwrap_or(0);
    let named_side = stops > 1
        && !is_numeric(table, 0)
        && !table.cell(0, 0).is_empty()
        && table.cell(0, 0) != "-"
        || (labelled || counts_up(table.column(0))) && table.width().max(widest) > stops;
    let first = usize::from(named_side);
    let columns = table.width() - first;
    ensure!(
        columns == stops || columns + 1 == stops && table.row_width(0) <= first,
        "{origin} has {stops} rows of {columns} costs, but a matrix is square; was it cut short?"
    );
    let names: Option<Vec<String>> = match named_side {
        true => Some(table.column(0).map(String::from).collect()),
        false => (top.len() == stops).then(|| top.to_vec()),
    };
    // The columns may come in another order than the rows.
    let places: HashMap<&String, usize> = top.iter().zip(0..).collect();
    let reordered = names.as_ref().filter(|_| places.len() == stops).and_then(|names| {
        names.iter().map(|name| places.get(name).map(|place| first + place)).collect()
    });
    let columns: Vec<usize> = reordered.unwrap_or_else(|| (first..first + stops).collect());

    // A road atlas fills in one triangle only.
    let blank = |from: usize, to: usize| matches!(table.cell(from, columns[to]), "" | "-" | "—");
    let pairs = || (0..stops).flat_map(|high| (0..high).map(move |low| (low, high)));
    let lacks_upper = pairs().all(|(low, high)| blank(low, high));
    let lacks_lower = pairs().all(|(low, high)| blank(high, low));
    let spelling = table.spelling(&columns);
    let mut costs = Vec::with_capacity(stops * stops);
    for (from, to) in (0..stops).flat_map(|from| (0..stops).map(move |to| (from, to))) {
        let mirrored = if from < to { lacks_upper } else { lacks_lower };
        let (row, column) = if mirrored { (to, columns[from]) } else { (from, columns[to]) };
        let cost = if from == to { 0.0 } else { spelling.number(row, column)? };
        cost_fault(cost).map_or(Ok(()), |fault| Err(table.fault(row, column, fault)))?;
        costs.push(cost);
    }
    let mut problem = Problem::from_matrix(stops, costs)?;
    problem.names = names;
    Ok(problem)
}
