// pages.rs generates /screens.js. It gives the repair.js of each game that has one, under the game's name.

import type { Screen } from "/types.js";

declare const screens: Record<string, Screen | undefined>;
export default screens;
