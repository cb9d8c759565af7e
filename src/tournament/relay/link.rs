//! A connection to the broker, which is made again for as long as the process runs.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
use rumqttc::{Client, Connection, Event, MqttOptions, Packet, QoS};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::messages::REPORT_INTERVAL;
use crate::tournament::plan::Broker;

/// In bytes: twice the longest line of a log.
const LARGEST_MESSAGE: usize = 8 << 20;
/// A few seconds' worth for the most boards. Any that are dropped are sent again.
const MOST_MESSAGES_WAITING: usize = 1024;

#[derive(Clone, Copy)]
pub enum Side<'a> {
    Publisher,
    Machine(&'a str),
}

/// A board's number, and its message if that can be read.
pub type Heard<T> = (usize, serde_json::Result<T>);

#[derive(Clone)]
pub struct Link {
    client: Client,
    topic: String,
    trouble: Arc<Mutex<Option<String>>>,
}

impl Link {
    pub fn connect<T: DeserializeOwned + Send + 'static>(broker: &Broker, side: Side) -> (Self, Receiver<Heard<T>>) {
        let (name, hears, speaks) = match side {
            Side::Publisher => ("", "up", "down"),
            Side::Machine(name) => (name, "down", "up"),
        };
        let id = format!("kibitz-{:08x}", crc32fast::hash(format!("{} {name}", broker.topic).as_bytes()));
        let mut options = MqttOptions::new(id, &broker.host, broker.port);
        options.set_keep_alive(5 * REPORT_INTERVAL).set_max_packet_size(LARGEST_MESSAGE, LARGEST_MESSAGE);
        if let Ok(user) = std::env::var("MQTT_USERNAME") {
            options.set_credentials(user, std::env::var("MQTT_PASSWORD").unwrap_or_default());
        }
        let (client, connection) = Client::new(options, MOST_MESSAGES_WAITING);
        let (sender, messages) = crossbeam_channel::bounded(MOST_MESSAGES_WAITING);
        let link = Self { client, topic: format!("{}/{speaks}", broker.topic), trouble: Arc::default() };
        let listener = link.clone();
        let heard_topic = format!("{}/{hears}/", broker.topic);
        let address = format!("{}:{}", broker.host, broker.port);
        std::thread::spawn(move || listener.listen(connection, &heard_topic, &address, &sender));
        (link, messages)
    }

    fn listen<T: DeserializeOwned>(
        &self,
        mut connection: Connection,
        topic: &str,
        address: &str,
        heard: &Sender<Heard<T>>,
    ) {
        let mut is_subscribed = false;
        for event in connection.iter() {
            match event {
                Ok(Event::Incoming(Packet::ConnAck(_))) => {
                    if self.trouble.lock().take().is_some() {
                        tracing::info!("The broker is back");
                    }
                    is_subscribed = false;
                }
                Ok(Event::Incoming(Packet::Publish(message))) => {
                    if let Some(board) = message.topic.strip_prefix(topic).and_then(|board| board.parse().ok()) {
                        heard.try_send((board, serde_json::from_slice(&message.payload))).unwrap_or_default();
                    }
                }
                Ok(_) => {}
                Err(cause) => {
                    let trouble = format!("The broker at {address} cannot be used ({cause}): check it, and the login");
                    if self.trouble.lock().replace(trouble.clone()).is_none() {
                        tracing::warn!("{trouble}");
                    }
                    std::thread::sleep(REPORT_INTERVAL);
                }
            }
            if !is_subscribed && self.trouble().is_none() {
                is_subscribed = self.client.try_subscribe(format!("{topic}+"), QoS::AtMostOnce).is_ok();
            }
        }
    }

    pub fn trouble(&self) -> Option<String> {
        self.trouble.lock().clone()
    }

    /// Nothing is queued while the broker is away: it would be stale when it arrived.
    pub fn say(&self, board: usize, message: &impl Serialize) {
        if let Some(payload) = serde_json::to_vec(message).ok().filter(|_| self.trouble().is_none()) {
            self.client
                .try_publish(format!("{}/{board}", self.topic), QoS::AtMostOnce, false, payload)
                .unwrap_or_default();
        }
    }
}
