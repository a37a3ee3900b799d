//! Files as people save them give the clean file's problem, or a message that names the cause.

use lasius_routing::tours::{Input, Options, Problem};
use lasius_table::ReadOptions;
use proptest::prelude::*;

fn read_with(content: impl AsRef<[u8]>, options: &Options) -> Result<Problem, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("f.csv");
    std::fs::write(&path, content).unwrap();
    Problem::read(&path, options, &ReadOptions::default())
        .map_err(|error| error.to_string().replace(path.to_str().unwrap(), "f"))
}

fn read(content: impl AsRef<[u8]>) -> Result<Problem, String> {
    read_with(content, &Options::default())
}

fn costs(problem: &Problem) -> Vec<f64> {
    (0..problem.stops().pow(2))
        .map(|cell| problem.cost(cell / problem.stops(), cell % problem.stops()))
        .collect()
}

fn names(problem: &Problem) -> String {
    (0..problem.stops()).map(|stop| problem.name(stop)).collect::<Vec<_>>().join("|")
}

#[test]
fn points_read_alike_however_they_are_saved() {
    let clean = costs(
        &Problem::from_points(&[[0.0, 0.0], [1500.5, -2.0], [3.0, 4.25], [7.0, 1.0]]).unwrap(),
    );
    for (text, expected_names) in [
        ("x,y\n0,0\n1500.5,-2\n3,4.25\n7,1", "1|2|3|4"),
        ("0 0\r\n  1.5005e3\t-2\r\n\r\n3   4.25\r\n7 1\r\n", "1|2|3|4"),
        ("0,0\r1500.5,-2\r3,4.25\r7,1\r", "1|2|3|4"),
        (
            "\u{feff}Stops, 2026\n\nName;Y (m);X (m)\nA;0;0\nB;-2;1.500,5\nC;4,25;3\nD;1;7\n;;\nTotal;3,25;1510,5",
            "A|B|C|D",
        ),
        ("0,0 0\n1500,5 -2\n3 4,25\n7 1", "1|2|3|4"),
        ("序号，横坐标，纵坐标\n11，０，0\n12，1500.5，−2\n13，3，4.25\n14，7，1", "11|12|13|14"),
        (
            "city x y\nNew York 0 0\nRio de Janeiro 1500.5 -2\nOslo 3 4.25\nLima 7 1",
            "New York|Rio de Janeiro|Oslo|Lima",
        ),
        ("name,x,y\nA,0,0\nB,1500.5,-2\nC,3,4.25\nTotal,7,1", "A|B|C|Total"),
        ("1 0 0\n2 1500.5 -2\n3 3 4.25\n4 7 1", "1|2|3|4"),
        (
            "# by hand\nx,y,state\nkm,km,\n0,0,ok\n\"1,500.5\",-2,ok\nx,y,state\n3,4.25,ok\n7,1,ok\n\nSource: us",
            "1|2|3|4",
        ),
        ("A\t0\t0\n#2 B\t1500.5\t-2\nC, D\t3\t4.25\nE\t7\t1", "A|#2 B|C, D|E"),
    ] {
        let problem = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(
            (costs(&problem), names(&problem).as_str()),
            (clean.clone(), expected_names),
            "{text}"
        );
    }
}

#[test]
fn small_whole_coordinates_are_not_taken_for_the_labels_of_a_matrix() {
    for text in [
        "name,x,y\nA,1,2\nB,1,5\nC,2,7",
        "A,1,2\nB,1,5\nC,2,7",
        "name,x,y\nZ,9,9\nA,1,2\nB,1,5\nC,2,7",
    ] {
        assert!(names(&read(text).unwrap()).ends_with("A|B|C"), "{text}");
    }
}

#[test]
fn degrees_read_alike_in_any_spelling_and_encoding() {
    let clean = costs(&Problem::from_lat_lon(&[[39.5, 116.25], [-33.75, -70.5]]).unwrap());
    let gbk = b"\xb3\xc7\xca\xd0,\xbe\xad\xb6\xc8,\xce\xb3\xb6\xc8\n\xb1\xb1\xbe\xa9,116.25,39.5\n\xca\xa5\xb5\xd8\xd1\xc7\xb8\xe7,-70.5,-33.75\n";
    let utf16: Vec<u8> = "\u{feff}lat\tlng\n39.5\t116.25\n-33.75\t-70.5\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for content in
        [gbk, &utf16[..], "LATITUDE,LONGITUDE\n39°30′N,116°15'0''E\n33.75 S,西经70.5度".as_bytes()]
    {
        assert_eq!(costs(&read(content).unwrap()), clean);
    }
    assert_eq!(names(&read(gbk).unwrap()), "北京|圣地亚哥");
}

#[test]
fn matrices_read_alike_in_any_layout() {
    let clean = [0.0, 2.0, 9.0, 3.0, 2.0, 0.0, 1.0, 8.0, 9.0, 1.0, 0.0, 4.0, 3.0, 8.0, 4.0, 0.0];
    for (text, expected_names) in [
        ("0,2,9,3\n2,0,1,8\n9,1,0,4\n3,8,4,0", "1|2|3|4"),
        ("km,A,B,C,D\nA,-,2,9,3\nB,2,,1,8\nC,9,1,0,4\nD,3,8,4,9999", "A|B|C|D"),
        ("A,B,C,D\n0,2,9,3\n2,0,1,8\n9,1,0,4\n3,8,4,0", "A|B|C|D"),
        ("A,0,2,9,3\nB,2,0,1,8\nC,9,1,0,4\nD,3,8,4,0", "A|B|C|D"),
        ("  A B C D\nA 0 2 9 3\nB 2 0 1 8\nC 9 1 0 4\nD 3 8 4 0", "A|B|C|D"),
        (",0,1,2,3\n0,0,2,9,3\n1,2,0,1,8\n2,9,1,0,4\n3,3,8,4,0", "0|1|2|3"),
        ("0,1,2,3\n0,2,9,3\n2,0,1,8\n9,1,0,4\n3,8,4,0", "0|1|2|3"),
        ("y,z,,x,w,note\n9,3,w,2,0,ok\n1,8,x,0,2,ok\n0,4,y,1,9,ok\n4,0,z,8,3,ok", "w|x|y|z"),
        ("D,C,B,A,\n3,9,2,0,A\n8,1,0,2,B\n4,0,1,9,C\n0,4,8,3,D", "A|B|C|D"),
        (",A,B,C,D\nA,,,,\nB,2,,,\nC,9,1,,\nD,3,8,4,", "A|B|C|D"),
        ("0,2,9,3\n,0,1,8\n,,0,4\n,,,0", "1|2|3|4"),
        ("起点,终点,距离\nA,B,2\nA,C,9\nA,D,3\nC,B,1\nB,D,8\nC,D,4\nC,D,5", "A|B|C|D"),
        ("source,target,w\n1,2,2\n1.0,3,9\n1e0,4,3\n3,２,1\n2,4,8\n3,4,4", "1|2|3|4"),
    ] {
        let problem = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(
            (&costs(&problem)[..], names(&problem).as_str()),
            (&clean[..], expected_names),
            "{text}"
        );
    }
}

#[test]
fn an_edge_list_is_one_way_where_it_says_so() {
    let text = "from,to,cost\na,b,1\nb,a,5\nb,c,2";
    let no = f64::INFINITY;
    assert_eq!(costs(&read(text).unwrap()), [0.0, 1.0, no, 5.0, 0.0, 2.0, no, 2.0, 0.0]);
    let directed = Options { directed: Some(true), ..Options::default() };
    assert_eq!(
        costs(&read_with(text, &directed).unwrap()),
        [0.0, 1.0, no, 5.0, 0.0, 2.0, no, no, 0.0]
    );
}

#[test]
fn flags_settle_what_a_table_leaves_open() {
    let input = |input| Options { input: Some(input), ..Options::default() };
    let square = "0,3,4\n3,0,5\n4,5,0";
    assert_eq!(read_with(square, &input(Input::Matrix)).unwrap().cost(1, 2), 5.0);
    assert_eq!(read_with(square, &input(Input::Points)).unwrap().cost(1, 2), 51f64.sqrt());
    let columns = Options { x: Some("East".into()), y: Some("3".into()), ..Options::default() };
    assert_eq!(read_with("load,east,up\n9,0,0\n8,3,4", &columns).unwrap().cost(0, 1), 5.0);
}

#[test]
fn bad_input_is_named_by_file_row_and_column() {
    for (text, message) in [
        ("name,x,y\r\n\r\nA,1,2\r\nB,,3", "f, row 4, column \"x\": the value is missing"),
        ("name,x,y\nDepot,,\nA,1,2\nB,2,3", "f, row 2, column \"x\": the value is missing"),
        ("name,x,y\nA,1,2\nB,2,3\nDepot", "f, row 4, column \"x\": the value is missing"),
        ("1,2\n3,abc\n5,6\n7,8", "f, row 2, column 2: \"abc\" is not a number"),
        ("x,y\n1,2\nNaN,4", "f, row 3, column \"x\": \"NaN\" is not a number"),
        ("lat,lon\n116.4,39.9", "f, row 2, column \"lat\": 116.4 is not a latitude"),
        ("x,y\n1,5,2,5\n3,4", "f, row 2, column 3: \"2\" lies beyond"),
        ("x;y\n1.304;987\n5;6", "1.304 could be 1.304 or 1304; give --decimal"),
        ("x,y,name\n1,2,\"A\n3,4,B\n", "f, row 2: a quotation mark is never closed"),
        ("0,3,4\n3,0,5\n4,5,0", "--input"),
        ("1,2,7\n2,3,4\n1,3,9\n3,4,1", "--input"),
        ("0,2,9,3,1\n2,0,1,8,1\n9,1,0,4,1\n3,8,4,0,1", "cut short"),
        (",A,B,C,D\nA,0,2,9,3\nB,2,0,1,8\nC,9,1,0,4", "cut short"),
        ("0,2,9,3\n2,0,1,8\n9,1,0,4\n3,8", "f, row 4, column 3: the value is missing"),
        ("from,to,cost\n1,2,3\nNaN,2,3\n2,3,4", "f, row 3, column \"from\": the value is missing"),
        (",B,A,C,E\nA,2,0,9,3\nB,0,2,1,8\nC,1,9,0,4\nD,8,3,4,0", "neither those down the side"),
        ("x,y\n", "f has no rows below its header"),
        ("", "f is empty"),
        (
            "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 1",
            "has 2 nodes; was the file cut short?",
        ),
        (
            "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n1 1 1",
            "node 1 is listed twice",
        ),
        (
            "DIMENSION: 9000\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_SECTION\n1 2",
            "but there are 2; was the file cut short?",
        ),
        (
            "DIMENSION: 99999999999\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0",
            "over the limit",
        ),
    ] {
        let error = read(text).map(|problem| costs(&problem)).expect_err(text);
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn tsplib_distances_follow_their_definitions() {
    for (kind, a, b, distance) in [
        ("EUC_2D", "0 0", "1.5 2", 3.0),
        ("CEIL_2D", "0 0", "1 1", 2.0),
        ("EUC_3D", "0 0 0", "2 3 6", 7.0),
        ("MAN_2D", "0 0", "1.3 -2.3", 4.0),
        ("MAN_3D", "0 0 0", "1 2 3", 6.0),
        ("MAX_2D", "0 0", "1.3 -2.6", 3.0),
        ("MAX_3D", "0 0 0", "1 2 5", 5.0),
        ("ATT", "0 0", "30 40", 16.0),
        // One and a half degrees of 111.32 km, plus one.
        ("GEO", "-0.30 0", "1.00 0", 167.0),
        ("XRAY1", "350 0 0", "10 5 3", 2000.0),
        ("XRAY2", "0 0 0", "1 3 1", 200.0),
    ] {
        let text = format!(
            "NAME : t\nTYPE: TSP (note)\nDIMENSION : 2\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n01 {a}\n2 {b}\n  EOF"
        );
        assert_eq!(read(text).unwrap().cost(0, 1), distance, "{kind}");
    }
}

#[test]
fn every_tsplib_layout_gives_the_same_matrix() {
    let matrix = |layout, weights| {
        costs(&read(format!("DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{weights}")).unwrap())
    };
    let full = matrix("FULL_MATRIX", "99 1 2 3 1 99 4\n5 2 4 99 6 3 5 6 99");
    for (layouts, weights) in [
        (["UPPER_ROW", "LOWER_COL"], "1 2 3 4 5 6"),
        (["LOWER_ROW", "UPPER_COL"], "1 2 4 3 5 6"),
        (["UPPER_DIAG_ROW", "LOWER_DIAG_COL"], "0 1 2 3 0 4 5 0 6 0"),
        (["LOWER_DIAG_ROW", "UPPER_DIAG_COL"], "0 1 0 2 4 0 3 5 6 0"),
    ] {
        layouts
            .into_iter()
            .for_each(|layout| assert_eq!(matrix(layout, weights), full, "{layout}"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_mixture_of_likely_pieces_makes_a_reader_panic(pieces in prop::collection::vec(prop::sample::select(vec![
        "\n", "\n", "\n", "\r", ",", ",", ",", ";", " ", " ", "\t", "\"", "0", "1", "2", "3", "-1", "1,5", "inf", "-", "x", "y", "A", "B", "lat,lon", "from,to", "km", "Total", "#", "北", "，",
        "DIMENSION: 2\n", "TYPE: HCP\n", "EDGE_WEIGHT_TYPE: EUC_2D\n", "EDGE_WEIGHT_TYPE: EXPLICIT\n", "NODE_COORD_SECTION\n", "EDGE_WEIGHT_SECTION\n",
        "FIXED_EDGES_SECTION\n", "EDGE_DATA_SECTION\n", "1 0 0\n2 1 1\n", "type octile\n", "width 2\n", "..",
    ]), 0..24)) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), pieces.concat()).unwrap();
        for input in [None, Some(Input::Points), Some(Input::Matrix), Some(Input::Edges)] {
            let initial = file.path().to_str().map(String::from).filter(|_| input.is_none());
            let problem = Problem::read(file.path(), &Options { input, initial, ..Options::default() }, &ReadOptions::default());
            prop_assert!(problem.is_err() || problem.is_ok_and(|problem| costs(&problem).iter().all(|cost| !cost.is_nan())));
        }
        let path = lasius_routing::paths::Problem::read(file.path(), &Default::default(), &ReadOptions::default());
        prop_assert!(path.is_err() || path.is_ok_and(|problem| problem.nodes() > 0));
    }
}
