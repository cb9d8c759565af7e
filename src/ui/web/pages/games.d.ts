// pages.rs generates /games.js. It gives each game's page.js under the game's name.

import type { MovesPage, ScoresPage } from "/types.js";

declare const games: Record<string, MovesPage | ScoresPage>;
export default games;
