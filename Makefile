# `make run` and `make test` need only Rust and make. The targets that train or render also need Python.
KIBITZ := target/release/kibitz
VENV ?= training/.venv
PYTHON := $(VENV)/bin/python
WORK := training/work
# The checks of the pages. They need Node.
LINT := .ci/lint
# Folders of piece meshes and of labelled photos to train on as well; see models/README.md.
MESHES ?=
PHOTOS ?=
# Names of photo folders that are not trained on, and choose the checkpoint instead.
HOLD_ASIDE ?=
BOARDS ?= 10000
# Processes that render chess boards.
WORKERS ?= 1
MINUTES ?= 120
# The net for painted tops is small, and soon stops improving.
TOPS_MINUTES ?= 11
# For diagrams: sets of drawn pieces.
ARTWORK ?= /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
# For Set: folders of labelled pictures of single cards, and of photos with no cards.
CARDS ?=
BACKDROPS ?=
SCENES ?= 12000
# For Blackjack: folders of 52 pictures, or sheets. The first default is the demo's, from gnome-cards-data.
DECKS ?= $(foreach deck,anglo_poker anglo anglo_modern neoclassical plastic tigullio,/usr/share/aisleriot/cards/$(deck).svgz)
# For `make fuzz`: those of src/fuzz/parsers.rs to run, and for how long each.
PARSERS ?= log event-log event-file pairings order typed pgn phone tiles
FUZZ_SECONDS ?= 300

.PHONY: build run test test-camera test-opencv5 check-platforms test-install endurance fuzz package lint lint-pages bench models clock-models diagram-model end-to-end relative set-models scrabble-models blackjack-models clips clip-figures

build:
	@.ci/packages build
	cargo build --release --locked

run: build
	$(KIBITZ) $(if $(ARGS),watch $(ARGS))

test:
	@.ci/packages build test
	cargo test --release --locked

test-camera: build
	@.ci/packages camera
	tests/camera/run $(KIBITZ)

test-opencv5:
	@.ci/packages build
	tests/opencv5

check-platforms:
	@.ci/packages build
	.ci/platforms

test-install: package
	@.ci/packages install
	tests/install

endurance:
	@.ci/packages build test
	EVENINGS=100000 cargo test --release --locked -- --include-ignored --nocapture --test-threads 1 six_hours whole_event random_evenings

# With no sanitizer, it needs no nightly Rust.
fuzz:
	@.ci/packages build
	cargo fuzz --version >/dev/null 2>&1 || cargo install cargo-fuzz --locked
	cp Cargo.lock .ci/fuzz
	for parser in $(PARSERS); do \
		export PARSER=$$parser CORPUS=.ci/fuzz/corpus/$$parser && mkdir -p $$CORPUS && \
		cargo fuzz run --fuzz-dir .ci/fuzz --dev --sanitizer none parsers $$CORPUS -- -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

package: build
	cargo package --locked --no-verify --allow-dirty
	.ci/deb $(KIBITZ)

lint: $(VENV)/lint lint-pages
	@.ci/packages build test
	cargo fmt --check
	cargo clippy --release --locked --all-targets -- -D warnings
	$(VENV)/bin/ruff check training
	$(VENV)/bin/ruff format --check training
	$(VENV)/bin/mypy --config-file training/pyproject.toml training

lint-pages: $(LINT)/node_modules/.package-lock.json
	$(LINT)/node_modules/.bin/biome ci --config-path $(LINT)/biome-rules.json --error-on-warnings .
	$(LINT)/node_modules/.bin/tsc --project $(LINT)

$(LINT)/node_modules/.package-lock.json: $(LINT)/package.json $(LINT)/package-lock.json
	@.ci/packages node
	cd $(LINT) && npm ci --ignore-scripts --no-audit --no-fund

ifdef ARGS
bench: build
	$(KIBITZ) bench $(ARGS)
else
bench: build $(VENV)/bench
	@.ci/packages test
	$(if $(DISPLAY),,xvfb-run --auto-servernum -s "-screen 0 1280x720x24") $(KIBITZ) bench --window
	$(KIBITZ) bench --mjpeg
	$(KIBITZ) bench --no-board
	$(KIBITZ) bench --phones 1,48
	$(KIBITZ) bench --long-log 500
	$(KIBITZ) bench --boards 1,8 --viewers 200
	$(KIBITZ) bench --hall 100
	$(KIBITZ) bench --library 5000
	$(KIBITZ) bench --game set
	$(KIBITZ) bench --game scrabble
	$(KIBITZ) bench --game blackjack
	$(PYTHON) -m training.runtimes $(KIBITZ) models/*.onnx
endif

define train
	$(PYTHON) -m training.chess.crops $(1) $(WORK)/$(1) --boards $(BOARDS) --positions $(WORK)/positions.txt \
		--workers $(WORKERS) --meshes $(MESHES) --photos $(PHOTOS)
	$(PYTHON) -m training.train $(1) $(WORK)/$(1) $(WORK)/$(1).onnx --minutes $(MINUTES) --hold-aside $(HOLD_ASIDE) $(2)
endef

models: $(WORK)/positions.txt
	$(call train,squares)
	$(call train,pieces,--begin $(WORK)/squares.onnx)
	$(PYTHON) -m training.train transformer $(WORK)/pieces $(WORK)/transformer.onnx --minutes $(MINUTES) \
		--hold-aside $(HOLD_ASIDE)
	$(PYTHON) -m training.chess.tops $(WORK)/tops --boards $$(($(BOARDS) / 5)) --meshes $(MESHES) --photos $(PHOTOS)
	$(PYTHON) -m training.train tops $(WORK)/tops $(WORK)/tops.onnx --minutes $(TOPS_MINUTES) --hold-aside $(HOLD_ASIDE)
	$(PYTHON) -m training.chess.readings $(WORK)/readings --meshes $(MESHES) \
		--quick $(WORK)/squares.onnx --slow $(WORK)/pieces.onnx --transformer $(WORK)/transformer.onnx
	$(PYTHON) -m training.chess.occlusion $(WORK)/readings $(WORK)/occlusion.onnx
	@echo "Use them with: $(foreach net,squares pieces transformer tops occlusion,--model $(WORK)/$(net).onnx)"

diagram-model: $(VENV)/train
	$(PYTHON) -m training.diagram.crops $(WORK)/diagram --boards $(BOARDS) --artwork $(ARTWORK) --hold-aside $(HOLD_ASIDE) \
		--textures $(BACKDROPS) --meshes $(MESHES) --photos $(PHOTOS)
	$(PYTHON) -m training.train diagram $(WORK)/diagram $(WORK)/diagram.onnx --minutes $(MINUTES)
	@echo "Use it with: --model $(WORK)/diagram.onnx"

end-to-end relative: $(WORK)/positions.txt
	$(PYTHON) -m training.whole.scenes $(WORK)/whole --boards $(BOARDS) --positions $< --photos $(PHOTOS)
	$(PYTHON) -m training.train $@ $(WORK)/whole $(WORK)/$@.onnx --minutes $(MINUTES) --hold-aside $(HOLD_ASIDE)
	@echo "Try it with: $(KIBITZ) eval $(WORK)/whole/eval --method $@ --model $(WORK)/$@.onnx"

clock-models: $(VENV)/train
	for net in clock-finder clock-reader; do \
		$(PYTHON) -m training.clock.scenes $$net $(WORK)/$$net --scenes $(SCENES) --backdrops $(BACKDROPS) && \
		$(PYTHON) -m training.train $$net $(WORK)/$$net $(WORK)/$$net.onnx --minutes $(MINUTES) || exit; \
	done
	@echo "Try them with: read --clock --model $(WORK)/clock-finder.onnx --model $(WORK)/clock-reader.onnx"

set-models: $(VENV)/train
	for net in set-finder set-reader; do \
		$(PYTHON) -m training.set.scenes $$net $(WORK)/$$net --scenes $(SCENES) --photos $(CARDS) --backdrops $(BACKDROPS) && \
		$(PYTHON) -m training.train $$net $(WORK)/$$net $(WORK)/$$net.onnx --minutes $(MINUTES) || exit; \
	done
	@echo "Use them with: --game set --model $(WORK)/set-finder.onnx --model $(WORK)/set-reader.onnx"

scrabble-models: $(VENV)/train
	for net in scrabble-finder scrabble-reader; do \
		$(PYTHON) -m training.scrabble.scenes $$net $(WORK)/$$net --scenes $(SCENES) --photos $(PHOTOS) --backdrops $(BACKDROPS) && \
		$(PYTHON) -m training.train $$net $(WORK)/$$net $(WORK)/$$net.onnx --minutes $(MINUTES) || exit; \
	done
	@echo "Use them with: --game scrabble --model $(WORK)/scrabble-finder.onnx --model $(WORK)/scrabble-reader.onnx"

blackjack-models: $(VENV)/train
	$(PYTHON) -m training.blackjack.scenes $(WORK) --scenes $(SCENES) --decks $(DECKS) --backdrops $(BACKDROPS)
	for net in blackjack-finder blackjack-reader; do \
		$(PYTHON) -m training.train $$net $(WORK)/$$net $(WORK)/$$net.onnx --minutes $(MINUTES) || exit; \
	done
	@echo "Use them with: --game blackjack --model $(WORK)/blackjack-finder.onnx --model $(WORK)/blackjack-reader.onnx"

$(WORK)/positions.txt: $(VENV)/train
	$(PYTHON) -m training.chess.positions $@ $(WORK)/placement.json

clips: $(VENV)/render
	$(PYTHON) -m training.chess.video demo tests/clips/demo --seed 16 --quality 27
	$(PYTHON) -m training.chess.video fussy tests/clips/fussy --seed 1 --quality 28
	$(PYTHON) -m training.chess.video hand-held tests/clips/hand-held --seed 2 --quality 28
	$(PYTHON) -m training.chess.video two-games tests/clips/two-games --seed 3 --quality 28
	$(PYTHON) -m training.chess.video painted tests/clips/painted --seed 5 --quality 29
	$(PYTHON) -m training.chess.video painted-tops tests/clips/painted-tops --seed 1 --quality 28
	$(PYTHON) -m training.chess.video chess960 tests/clips/chess960 --seed 1 --quality 28
	$(PYTHON) -m training.chess.video put-right tests/clips/put-right --seed 4 --quality 29
	ffmpeg -v error -y -i tests/clips/demo/video.mp4 -frames:v 1 tests/clips/demo/start.png
	heif-enc --quality 40 --output tests/clips/demo/start.heic tests/clips/demo/start.png && rm tests/clips/demo/start.png
	$(PYTHON) -m training.set.video tests/clips/set --seed 11
	$(PYTHON) -m training.set.video tests/clips/set-on-cloth --seed 24
	$(PYTHON) -m training.set.video tests/clips/set-dark-inks --seed 1013 --rounds 1
	$(PYTHON) -m training.set.screenshot tests/clips/set-app --seed 1
	$(PYTHON) -m training.scrabble.video tests/clips/scrabble --seed 6
	$(PYTHON) -m training.scrabble.photo tests/clips/scrabble-printed-blanks --seed 1
	$(PYTHON) -m training.blackjack.video tests/clips/blackjack --seed 3 --rounds 2 --decks $(firstword $(DECKS))
	$(PYTHON) -m training.chess.reference tests/crop-reference.json

# Renders games from seeds that nothing was tuned on, and measures how they are logged and played.
clip-figures: build $(VENV)/render
	@.ci/packages test
	for seed in $$(seq 1001 1020); do \
		$(PYTHON) -m training.set.video $(WORK)/clips/set/$$seed --seed $$((seed + 20)) && \
		$(PYTHON) -m training.scrabble.video $(WORK)/clips/scrabble/$$seed --seed $$seed && \
		$(PYTHON) -m training.blackjack.video $(WORK)/clips/blackjack/$$seed --seed $$((seed + 20)) --decks $(DECKS) || exit; \
	done
	for seed in $$(seq 1001 1050); do \
		$(PYTHON) -m training.chess.video online $(WORK)/clips/chess/$$seed --seed $$seed --meshes $(MESHES) || exit; \
	done
	CLIPS=$(CURDIR)/$(WORK)/clips cargo test --release --locked --test binary -- --ignored --nocapture clip_figures rendered_games_are

$(VENV)/bench $(VENV)/lint $(VENV)/render $(VENV)/train: $(VENV)/%: training/requirements-%.txt
	@.ci/packages python $(if $(filter bench lint,$*),,render fonts)
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --requirement $<
	touch $@
