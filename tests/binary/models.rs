//! `--model` and `--method`, with nets small enough to write out here.

use prost::Message;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::tensor_shape_proto::{Dimension, dimension};
use tract_onnx::pb::*;

use crate::common::*;

const CLASSES: &str = ".PNBRQKpnbrqk";

/// A net whose every output is the picture's mean red, times `weights`.
fn net(width: i64, height: i64, outputs: &[&str], weights: Vec<f32>) -> Vec<u8> {
    let node = |operation: &str, inputs: &[&str], output: &str| NodeProto {
        op_type: operation.into(),
        name: output.into(),
        input: inputs.iter().map(|&name| name.into()).collect(),
        output: vec![output.into()],
        ..Default::default()
    };
    let side = |side| Dimension { value: Some(dimension::Value::DimValue(side)), ..Default::default() };
    let shape = Some(TensorShapeProto { dim: [1, 3, height, width].map(side).into() });
    let tensor = type_proto::Value::TensorType(type_proto::Tensor { elem_type: DataType::Float.into(), shape });
    let named = |name: &&str| ValueInfoProto { name: (*name).into(), ..Default::default() };
    let start = [node("GlobalAveragePool", &["picture"], "means"), node("Flatten", &["means"], "colour")];
    let graph = GraphProto {
        node: start
            .into_iter()
            .chain(outputs.iter().map(|name| node("MatMul", &["colour", "weights"], name)))
            .collect(),
        input: vec![ValueInfoProto {
            r#type: Some(TypeProto { value: Some(tensor), ..Default::default() }),
            ..named(&"picture")
        }],
        output: outputs.iter().map(named).collect(),
        initializer: vec![TensorProto {
            name: "weights".into(),
            dims: vec![3, weights.len() as i64],
            data_type: DataType::Float.into(),
            float_data: [weights.clone(), vec![0.0; 2 * weights.len()]].concat(),
            ..Default::default()
        }],
        ..Default::default()
    };
    let opset_import = vec![OperatorSetIdProto { domain: String::new(), version: 17 }];
    ModelProto { graph: Some(graph), opset_import, ..Default::default() }.encode_to_vec()
}

#[test]
fn an_end_to_end_net_gives_its_squares_in_order_and_an_illegal_position_stands() {
    const THREE_KINGS: &str = "k6K/8/8/3q4/8/8/8/KP6";
    let (folder, board) = (Folder::new(), THREE_KINGS.parse::<shakmaty::Board>().unwrap());
    let wanted = |square| CLASSES.chars().map(move |class| (class, square));
    let weight = |(class, square)| f32::from(board.piece_at(square).map_or('.', shakmaty::Piece::char) == class);
    folder.write(
        "whole.onnx",
        net(32, 24, &["logits"], shakmaty::Square::ALL.into_iter().flat_map(wanted).map(weight).collect()),
    );
    let red = folder.photo("red.png", 0, "drawbox=c=red:t=fill");
    let read = ["read", red, "--json", "--method", "end-to-end", "--model", "whole.onnx"];
    let reading = json_lines(&succeeds(&mut folder.kibitz(&read))).remove(0);
    assert!(
        reading["fen"] == THREE_KINGS && reading["legal"] == false && reading["best"] == serde_json::json!({}),
        "{reading}"
    );
    assert!(fails(&mut folder.kibitz(&["read", red, "--model", "whole.onnx"]), 1).contains("--method end-to-end"));
    fails(&mut folder.kibitz(&read[..5]), 2);
}

#[test]
fn a_relative_net_gives_each_piece_with_its_file_and_rank() {
    let folder = Folder::new();
    // The picture's red is near 250, and multiplies these.
    let query = |piece: char, file: f32, rank: f32| {
        CLASSES.chars().map(move |class| f32::from(class == piece)).chain([file / 250.0, rank / 250.0])
    };
    let queries = [query('K', 4.0, 0.0), query('k', 2.0, 6.0)].into_iter().chain((0..30).map(|_| query('.', 1.0, 1.0)));
    folder.write("relative.onnx", net(32, 24, &["logits"], queries.flatten().collect()));
    let red = folder.photo("red.png", 0, "drawbox=c=red:t=fill");
    assert_eq!(
        folder.readings(&[red, "--method", "relative", "--model", "relative.onnx"])[0]["fen"],
        "8/2k5/8/8/8/8/8/4K3"
    );
    fails(&mut folder.kibitz(&["read", red, "--method", "relative"]), 2);
}

#[test]
fn a_model_takes_the_place_of_the_built_in_one() {
    let folder = Folder::new();
    let all_empty = (0..14).map(|class| f32::from(class == 0)).collect();
    folder.write("blind.onnx", net(64, 112, &["logits", "embedding"], all_empty));
    folder.write("notes.onnx", "not a model");
    let photo = folder.photo("a.jpg", 0, "null");
    assert_eq!(folder.readings(&[photo, "--model", "blind.onnx"])[0]["fen"], "8/8/8/8/8/8/8/8");
    assert!(
        fails(&mut folder.kibitz(&["read", photo, "--model", "notes.onnx"]), 1).contains("not a usable ONNX model")
    );
    let whole = ["read", photo, "--method", "end-to-end", "--model", "blind.onnx"];
    assert!(fails(&mut folder.kibitz(&whole), 1).contains("64×13"));
    assert!(
        fails(&mut folder.kibitz(&["read", photo, "--method", "relative", "--model", "blind.onnx"]), 1)
            .contains("32×15")
    );
}

#[test]
fn a_slow_net_of_the_users_own_gets_a_second_opinion_only_from_a_transformer_that_is_named() {
    let folder = Folder::new();
    folder.write("undecided.onnx", net(64, 112, &["logits", "embedding"], vec![0.0; 14]));
    let photo = folder.photo("a.jpg", 0, "null");
    let doubts = |models: &[&str]| {
        let reading = folder.readings(&[&[photo, "--model", "undecided.onnx"], models].concat()).remove(0);
        reading["doubtful"].as_array().unwrap().len()
    };
    let alone = doubts(&[]);
    let helped = doubts(&["--model", concat!(env!("CARGO_MANIFEST_DIR"), "/models/transformer.onnx")]);
    assert!(2 * helped < alone, "{helped} against {alone}");
}

#[test]
fn bishops_that_are_shaped_as_pawns_are_known_by_the_paint_on_their_tops() {
    const AT_THE_END: &str = "rn1qk1nr/ppp1ppbp/4b1p1/3p4/4P3/1P1B4/PBPP1PPP/RN1QK1NR";
    let folder = Folder::new();
    folder.write("no-paint.onnx", net(64, 112, &["logits"], vec![0.0; 3]));
    folder.ffmpeg(&clip("painted-tops"), "-frames:v 1 start.png");
    folder.ffmpeg(&clip("painted-tops"), "-update 1 -q:v 1 end.jpg");
    let is_right_and_sure = |models: &[&str]| {
        succeeds(folder.kibitz(&["calibrate", "start.png", "--out", "set.json"]).args(models));
        [&["end.jpg"][..], &["end.jpg", "--calibration", "set.json"]].map(|arguments| {
            let reading = folder.readings(&[arguments, models].concat()).remove(0);
            reading["fen"] == AT_THE_END && reading["doubtful"] == serde_json::json!([])
        })
    };
    assert_eq!(is_right_and_sure(&[]), [true, true]);
    // The transformer heeds paint too, so the tops net's part shows only beside a slow net that is used without it.
    let slow_net = concat!(env!("CARGO_MANIFEST_DIR"), "/models/pieces.onnx");
    assert_eq!(is_right_and_sure(&["--model", slow_net]), [true, true]);
    assert_eq!(is_right_and_sure(&["--model", slow_net, "--model", "no-paint.onnx"]), [false, false]);
}
