//! Carries boards' logs from the machines beside the cameras to the one that publishes, through an MQTT broker.
//! The publisher keeps saying how much of each log it has, and is sent the rest. So the broker need keep nothing,
//! and any message may be lost or come twice.

mod gather;
mod send;

use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::Receiver;
use jiff::Timestamp;
use parking_lot::Mutex;
use rumqttc::{Client, MqttOptions, Packet, QoS};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::gather::gather;
pub use self::send::send;
use super::plan::Broker;
use super::station::Health;
use crate::games::chess::follow::event::Event;
use crate::games::chess::record::edit::Edit;
use crate::journal::Entry;

const LARGEST_MESSAGE: usize = 8 << 20;
/// Between reports from either side.
const BEAT: Duration = Duration::from_secs(1);

/// A place in a log, which is known by the time of its first line.
#[derive(Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
struct Place {
    log: Timestamp,
    entries: usize,
}

/// On `TOPIC/up/K`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Up {
    Entries { from: Place, entries: Vec<Entry<Event>> },
    Health { now: Timestamp, health: Health, picture: Option<String> },
    Answer { id: Timestamp, refusal: Option<String> },
}

/// On `TOPIC/down/K`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Down {
    Have { place: Place, wants_picture: bool },
    Edit { id: Timestamp, edit: Edit },
}

#[derive(Clone)]
struct Link {
    client: Client,
    topic: String,
    trouble: Arc<Mutex<Option<String>>>,
}

impl Link {
    /// Hears one direction and speaks the other, and reconnects for ever. Messages come with their board.
    fn connect<T: DeserializeOwned + Send + 'static>(
        broker: &Broker,
        name: &str,
        hears: &str,
        speaks: &str,
    ) -> (Self, Receiver<(usize, T)>) {
        let mut options = MqttOptions::new(
            format!("kibitz-{:08x}", crc32fast::hash(format!("{} {name}", broker.topic).as_bytes())),
            &broker.host,
            broker.port,
        );
        options.set_keep_alive(5 * BEAT).set_max_packet_size(LARGEST_MESSAGE, LARGEST_MESSAGE);
        if let Ok(user) = std::env::var("MQTT_USERNAME") {
            options.set_credentials(user, std::env::var("MQTT_PASSWORD").unwrap_or_default());
        }
        let ((client, mut connection), (sender, messages)) =
            (Client::new(options, 512), crossbeam_channel::bounded(1024));
        let link = Self { client, topic: format!("{}/{speaks}", broker.topic), trouble: Arc::default() };
        let (own, heard, address) =
            (link.clone(), format!("{}/{hears}/", broker.topic), format!("{}:{}", broker.host, broker.port));
        std::thread::spawn(move || {
            let mut is_subscribed = false;
            for event in connection.iter() {
                match event {
                    Ok(rumqttc::Event::Incoming(Packet::ConnAck(_))) => {
                        own.trouble.lock().take().iter().for_each(|_| eprintln!("The broker is back"));
                        is_subscribed = false;
                    }
                    Ok(rumqttc::Event::Incoming(Packet::Publish(message))) => {
                        let board = message.topic.strip_prefix(&heard).and_then(|board| board.parse().ok());
                        board
                            .zip(serde_json::from_slice(&message.payload).ok())
                            .map(|message| sender.try_send(message));
                    }
                    Ok(_) => {}
                    Err(cause) => {
                        let trouble =
                            format!("The broker at {address} cannot be used ({cause}): check it, and the login");
                        if own.trouble.lock().replace(trouble.clone()).is_none() {
                            eprintln!("{trouble}");
                        }
                        std::thread::sleep(BEAT);
                    }
                }
                is_subscribed = is_subscribed
                    || own.is_up() && own.client.try_subscribe(format!("{heard}+"), QoS::AtMostOnce).is_ok();
            }
        });
        (link, messages)
    }

    fn is_up(&self) -> bool {
        self.trouble.lock().is_none()
    }

    /// Nothing is queued while the broker is away: it would be stale when it arrived.
    fn say(&self, board: usize, message: &impl Serialize) {
        if let Some(payload) = serde_json::to_vec(message).ok().filter(|_| self.is_up()) {
            self.client
                .try_publish(format!("{}/{board}", self.topic), QoS::AtMostOnce, false, payload)
                .unwrap_or_default();
        }
    }
}
