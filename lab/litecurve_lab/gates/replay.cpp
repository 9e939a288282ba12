// Replays scripts of bus transfers on a netlist with no delays, and counts the nets that change in each
// cycle.
//
//     replay NETLIST SCRIPTS COUNTS
//
// netlist.py writes NETLIST, and replay.py SCRIPTS. All three files are words of 32 bits. A net's value has a
// bit for each of LANES copies of the design, and each script runs in a lane of its own.
//
// COUNTS gets a row for each cycle in which a lane is busy. It starts with the first lane's probe. If LANES
// is 1, the toggles of each part's registers follow, and then those of each part's other nets. Otherwise each
// script has one word: all its toggles, or RESTING.
//
// Nets come in blocks, and a block of cells is evaluated only if one of its inputs has changed.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

namespace {

constexpr uint32_t BLOCK_NETS = 64;
constexpr uint32_t ONE = 1; // the net that is always high
constexpr uint32_t RESTING = UINT32_MAX;
constexpr int MOST_CYCLES_TO_WAIT = 100000;

enum Kind : uint32_t { INPUT, REGISTER, CLOCKED_READ, GATE, DIRECT_READ };
using Nets = std::vector<uint32_t>;

#if LANES == 1

using Word = uint8_t;

bool any(Word word) { return word; }
bool lane_of(Word word, uint32_t) { return word; }
uint32_t first_lane(Word) { return 0; }
void raise_lane(Word &word, uint32_t, bool value) { word |= value; }

class Counter {
  public:
    // Takes a block's changes, and returns a bit for each net that has one.
    uint64_t add(const Word *changes) {
        // Eight nets at a time: one product gathers the low bits of a word's bytes, and one adds them up.
        uint64_t changed = 0, counts = 0;
        for (uint32_t first = 0; first < BLOCK_NETS; first += 8) {
            uint64_t eight;
            memcpy(&eight, changes + first, 8);
            counts += eight;
            changed |= eight * 0x0102040810204080 >> 56 << first;
        }
        count_ += counts * 0x0101010101010101 >> 56;
        return changed;
    }

    std::array<uint32_t, 1> counts() const { return {count_}; }

  private:
    uint32_t count_ = 0;
};

#else

using Word = uint32_t __attribute__((vector_size(LANES / 8)));

bool any(const Word &word) {
    uint32_t lanes = 0;
    for (uint32_t piece = 0; piece < LANES / 32; piece++) {
        lanes |= word[piece];
    }
    return lanes;
}

// Neighbouring lanes are in different pieces, so that one shift of a word reaches many.
bool lane_of(const Word &word, uint32_t lane) { return word[lane % (LANES / 32)] >> lane / (LANES / 32) & 1; }

void raise_lane(Word &word, uint32_t lane, bool value) {
    word[lane % (LANES / 32)] |= uint32_t{value} << lane / (LANES / 32);
}

uint32_t first_lane(const Word &word) {
    uint32_t lane = 0;
    while (!lane_of(word, lane)) {
        lane++;
    }
    return lane;
}

// A binary number for each lane, with a word for each of its bits.
class Counter {
  public:
    // Takes a block's changes, and returns a bit for each net that has one, or has a neighbour with one.
    uint64_t add(const Word *changes) {
        uint64_t changed = 0;
        Word carry = absorb<BLOCK_LEVEL>(changes);
        for (uint32_t level = BLOCK_LEVEL; level < bits_.size(); level++) {
            bits_[level] ^= carry;
            carry &= ~bits_[level];
        }
        for (uint32_t first = 0; first < BLOCK_NETS; first += NEIGHBOURS) {
            Word differs{};
            for (uint32_t net = first; net < first + NEIGHBOURS; net++) {
                differs |= changes[net];
            }
            changed |= (any(differs) ? (uint64_t{1} << NEIGHBOURS) - 1 : 0) << first;
        }
        return changed;
    }

    std::array<uint32_t, LANES> counts() const {
        std::array<uint32_t, LANES> counts;
        for (uint32_t shift = 0; shift < 32; shift++) {
            Word sums{};
            for (uint32_t level = 0; level < bits_.size(); level++) {
                sums |= (bits_[level] >> shift & 1) << level;
            }
            memcpy(&counts[shift * LANES / 32], &sums, sizeof sums);
        }
        return counts;
    }

  private:
    static constexpr uint32_t BLOCK_LEVEL = 6, NEIGHBOURS = 16;
    static_assert(1 << BLOCK_LEVEL == BLOCK_NETS);
    std::array<Word, 24> bits_{};

    // Adds the changes of 2^LEVEL nets with a tree of full adders, and returns the carry into that level.
    template <uint32_t LEVEL> [[gnu::always_inline]] Word absorb(const Word *changes) {
        if constexpr (LEVEL == 0) {
            return *changes;
        } else {
            constexpr uint32_t HALF = 1 << (LEVEL - 1);
            Word a = absorb<LEVEL - 1>(changes), b = absorb<LEVEL - 1>(changes + HALF);
            Word c = bits_[LEVEL - 1];
            bits_[LEVEL - 1] = a ^ b ^ c;
            return (a & b) | ((a ^ b) & c);
        }
    }
};

#endif

using Values = std::array<Word, BLOCK_NETS>;

void assign(Word &word, const Word &value, const Word &lanes) { word ^= (word ^ value) & lanes; }

[[noreturn]] void fail(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    exit(1);
}

FILE *open(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (file == nullptr) {
        perror(path);
        exit(1);
    }
    return file;
}

class Reader {
  public:
    explicit Reader(FILE *file) : file_(file) {}

    Nets words(uint32_t count) {
        Nets read(count);
        if (fread(read.data(), sizeof(uint32_t), count, file_) != count) {
            fail("an input of the replay is cut short");
        }
        return read;
    }
    uint32_t word() { return words(1)[0]; }
    Nets list() { return words(word()); }

  private:
    FILE *file_;
};

// Its value is a ^ ((b ^ c) & d), which can stand for every kind of cell, and takes no branch.
struct Cell {
    uint32_t a, b, c, d;
};

struct Block {
    Kind kind;
    uint32_t size, column;
    std::vector<Cell> cells;
    uint32_t memory;
    Nets enable, address, bits;
    std::vector<std::pair<uint32_t, uint64_t>> readers; // a block, and the nets of this one that it reads
};

struct Memory {
    uint32_t width, depth;
    std::vector<Word> bits;

    Word *word(uint32_t address) { return &bits[size_t{address % depth} * width]; }
};

struct Writer {
    uint32_t memory;
    Nets enable, address, data;
};

class Netlist {
  public:
    std::vector<Counter> toggles;

    Netlist(Reader &reader, const Word &lanes) : all_(lanes) {
        uint32_t parts = reader.word();
        toggles.resize(LANES == 1 ? 2 * parts : 1);
        blocks_.resize(reader.word());
        for (Block &block : blocks_) {
            read_block(reader, block, parts);
        }
        memories_.resize(reader.word());
        for (Memory &memory : memories_) {
            memory.width = reader.word();
            memory.depth = reader.word();
            for (uint32_t bit : reader.list()) {
                memory.bits.push_back(bit ? all_ : Word{});
            }
            memory.bits.resize(size_t{memory.width} * memory.depth);
        }
        writers_.resize(reader.word());
        for (Writer &writer : writers_) {
            writer = {reader.word(), reader.list(), reader.list(), reader.list()};
        }
        connect();
    }

    const Word &operator[](uint32_t net) const { return values_[net]; }

    uint32_t get(const Nets &nets, uint32_t lane) const {
        uint32_t value = 0;
        for (size_t bit = 0; bit < nets.size(); bit++) {
            value |= uint32_t{lane_of(values_[nets[bit]], lane)} << bit;
        }
        return value;
    }

    void set(uint32_t input, const Word &value, const Word &lanes) {
        if (any((values_[input] ^ value) & lanes)) {
            assign(values_[input], value, lanes);
            wake_readers(blocks_[input / BLOCK_NETS], uint64_t{1} << input % BLOCK_NETS);
        }
    }

    // The other lanes' clocks stand still.
    void clock_edge(const Word &lanes) {
        bool some_wait = any(lanes ^ all_);
        sampled_.clear();
        for (uint32_t index : clocked_) {
            if (take_turn(index)) {
                stale_[index] |= some_wait;
                Word *changes = changes_[sampled_.size()].data();
                evaluate(index, [&](uint32_t net, const Word &value, const Word &next) {
                    changes[net] = (value ^ next) & lanes;
                });
                sampled_.push_back(index);
            }
        }
        for (const Writer &writer : writers_) {
            Memory &memory = memories_[writer.memory];
            by_address(writer.address, values_[writer.enable[0]] & lanes,
                       [&](uint32_t at, const Word &there) {
                           Word *word = memory.word(at);
                           for (uint32_t net : writer.data) {
                               assign(*word++, values_[net], there);
                           }
                       });
        }
        for (size_t turn = 0; turn < sampled_.size(); turn++) {
            Word *values = &values_[sampled_[turn] * BLOCK_NETS];
            for (uint32_t net = 0; net < blocks_[sampled_[turn]].size; net++) {
                values[net] ^= changes_[turn][net];
            }
            count(sampled_[turn], changes_[turn]);
        }
    }

    void settle() {
        Values changes;
        for (uint32_t index : combinational_) {
            if (take_turn(index)) {
                evaluate(index, [&](uint32_t net, Word &value, const Word &next) {
                    changes[net] = value ^ next;
                    value = next;
                });
                count(index, changes);
            }
        }
    }

  private:
    std::vector<Block> blocks_;
    std::vector<Memory> memories_;
    std::vector<Writer> writers_;
    std::vector<uint32_t> clocked_, combinational_, sampled_;
    std::vector<uint8_t> stale_, reads_memory_;
    std::vector<Word> values_;
    std::vector<Values> changes_;
    Word all_;

    static void read_block(Reader &reader, Block &block, uint32_t parts) {
        block.kind = static_cast<Kind>(reader.word());
        block.column = reader.word() + (block.kind >= GATE ? parts : 0);
        block.column = LANES == 1 ? block.column : 0;
        block.size = reader.word();
        if (block.kind == CLOCKED_READ || block.kind == DIRECT_READ) {
            block.memory = reader.word();
            block.enable = reader.list();
            block.address = reader.list();
            block.bits = reader.words(block.size);
        } else if (block.kind != INPUT) {
            block.cells.resize(block.size);
            for (Cell &cell : block.cells) {
                cell = {reader.word(), reader.word(), reader.word(), reader.word()};
            }
        }
    }

    void connect() {
        for (uint32_t index = 0; index < blocks_.size(); index++) {
            const Block &block = blocks_[index];
            std::map<uint32_t, uint64_t> sources;
            for (const Cell &cell : block.cells) {
                for (uint32_t net : {cell.a, cell.b, cell.c, cell.d}) {
                    sources[net / BLOCK_NETS] |= uint64_t{1} << net % BLOCK_NETS;
                }
            }
            if (block.kind == GATE) {
                sources.erase(index); // its own gates are in order, so one pass has settled them
            }
            for (const auto &[source, nets] : sources) {
                blocks_[source].readers.emplace_back(index, nets);
            }
            if (block.kind != INPUT) {
                (block.kind >= GATE ? combinational_ : clocked_).push_back(index);
            }
            reads_memory_.push_back(!block.bits.empty());
        }
        stale_.assign(blocks_.size(), 1);
        values_.resize((blocks_.size() + 1) * BLOCK_NETS); // and a block for the last prefetch
        values_[ONE] = all_;
        changes_.resize(clocked_.size());
    }

    // A memory's contents change without a net to tell of it, so its ports take every turn.
    bool take_turn(uint32_t index) {
        if (!stale_[index]) {
            return false;
        }
        stale_[index] = reads_memory_[index];
        return true;
    }

    // Visits each address that these lanes have, with the lanes that have it. Most often there is only one.
    template <typename Visit> void by_address(const Nets &address, Word lanes, Visit visit) {
        while (any(lanes)) {
            uint32_t at = get(address, first_lane(lanes));
            Word there = lanes;
            for (size_t bit = 0; bit < address.size(); bit++) {
                there &= values_[address[bit]] ^ (at >> bit & 1 ? Word{} : all_);
            }
            visit(at, there);
            lanes ^= there;
        }
    }

    // Visits each net of a block in turn, with its place, its value and its next value.
    template <typename Visit> void evaluate(uint32_t index, Visit visit) {
        const Block &block = blocks_[index];
        Word *values = values_.data(), *outputs = &values[index * BLOCK_NETS];
        uint32_t net = 0;
        for (const Cell &cell : block.cells) {
            if (LANES > 1) { // so many values do not fit in the nearer caches
                __builtin_prefetch(&outputs[net + BLOCK_NETS], 1);
            }
            Word next = values[cell.a] ^ ((values[cell.b] ^ values[cell.c]) & values[cell.d]);
            visit(net, outputs[net], next);
            net++;
        }
        if (!block.bits.empty()) {
            Values next;
            std::copy_n(outputs, block.size, next.begin());
            by_address(block.address, values[block.enable[0]], [&](uint32_t at, const Word &there) {
                const Word *word = memories_[block.memory].word(at);
                for (uint32_t place = 0; place < block.size; place++) {
                    assign(next[place], word[block.bits[place]], there);
                }
            });
            for (; net < block.size; net++) {
                visit(net, outputs[net], next[net]);
            }
        }
    }

    void count(uint32_t index, Values &changes) {
        const Block &block = blocks_[index];
        std::fill(changes.begin() + block.size, changes.end(), Word{});
        if (uint64_t changed = toggles[block.column].add(changes.data())) {
            wake_readers(block, changed);
        }
    }

    void wake_readers(const Block &block, uint64_t changed) {
        uint8_t *stale = stale_.data();
        for (const auto &[reader, nets] : block.readers) {
            stale[reader] |= (nets & changed) != 0;
        }
    }
};

struct Transfer {
    uint32_t after; // the last cycle before it
    uint32_t writes, address, data;
};

using Script = std::vector<Transfer>;

std::vector<Script> read_scripts(Reader reader) {
    std::vector<Script> scripts(reader.word());
    for (Script &script : scripts) {
        script.resize(reader.word());
        for (Transfer &transfer : script) {
            transfer = {reader.word(), reader.word(), reader.word(), reader.word()};
        }
    }
    return scripts;
}

// A lane that is early for its next transfer has its clock stopped until the others are ready for theirs. So
// the lanes work in step, with the same blocks at rest, and yet each sees its own script's times.
class Bench {
  public:
    Bench(Reader reader, std::vector<Script> scripts)
        : scripts_(std::move(scripts)), cycles_(scripts_.size()),
          all_(lanes_where([](uint32_t) { return true; })), netlist_(reader, all_) {
        for (Nets *nets : {&cyc_, &stb_, &we_, &adr_, &sel_, &dat_w_, &dat_r_, &ack_, &busy_, &probe_}) {
            *nets = reader.list();
        }
    }

    // The netlist starts as if reset, so the core wipes itself. Time and counting start when it has finished.
    void start(FILE *counts) {
        drive(sel_, all_, [](uint32_t) { return 0b1111; });
        netlist_.settle();
        int waited = 0;
        do {
            if (++waited > MOST_CYCLES_TO_WAIT) {
                fail("the netlist stays busy after a reset");
            }
            tick(all_, false);
        } while (any(netlist_[busy_[0]]));
        std::fill(cycles_.begin(), cycles_.end(), 0);
        counts_ = counts;
    }

    void play() {
        for (Word lanes; any(lanes = lanes_where([&](uint32_t lane) { return has_more(lane); })); step_++) {
            auto is_early = [&](uint32_t lane) { return has_more(lane) && cycles_[lane] < next(lane).after; };
            for (Word early; any(early = lanes_where(is_early));) {
                tick(early, false);
            }
            transfer(lanes);
        }
    }

  private:
    std::vector<Script> scripts_;
    std::vector<uint32_t> cycles_, row_;
    size_t step_ = 0;
    Word all_;
    Netlist netlist_;
    Nets cyc_, stb_, we_, adr_, sel_, dat_w_, dat_r_, ack_, busy_, probe_;
    FILE *counts_ = nullptr;

    bool has_more(uint32_t lane) const { return step_ < scripts_[lane].size(); }
    const Transfer &next(uint32_t lane) const { return scripts_[lane][step_]; }

    template <typename Test> Word lanes_where(Test test) const {
        Word lanes{};
        for (uint32_t lane = 0; lane < scripts_.size(); lane++) {
            raise_lane(lanes, lane, test(lane));
        }
        return lanes;
    }

    template <typename Value> void drive(const Nets &inputs, const Word &lanes, Value value_in) {
        for (size_t bit = 0; bit < inputs.size(); bit++) {
            auto is_high = [&](uint32_t lane) { return lane_of(lanes, lane) && value_in(lane) >> bit & 1; };
            netlist_.set(inputs[bit], lanes_where(is_high), lanes);
        }
    }

    void transfer(Word lanes) {
        for (int waited = 0; any(lanes); waited++) {
            if (waited == MOST_CYCLES_TO_WAIT) {
                fail("the netlist does not answer the bus");
            }
            tick(lanes, true);
            lanes ^= lanes & netlist_[ack_[0]];
        }
        for (uint32_t lane = 0; lane < scripts_.size(); lane++) {
            if (has_more(lane) && !next(lane).writes && netlist_.get(dat_r_, lane) != next(lane).data) {
                fprintf(stderr, "in cycle %u the netlist gave %#x at word %#x, and the SoC %#x\n",
                        cycles_[lane], netlist_.get(dat_r_, lane), next(lane).address, next(lane).data);
                exit(1);
            }
        }
    }

    void tick(const Word &lanes, bool transfers) {
        std::fill(netlist_.toggles.begin(), netlist_.toggles.end(), Counter{});
        netlist_.clock_edge(lanes);
        for (uint32_t net : {cyc_[0], stb_[0]}) {
            netlist_.set(net, transfers ? lanes : Word{}, lanes);
        }
        if (transfers) {
            drive(we_, lanes, [&](uint32_t lane) { return next(lane).writes; });
            drive(adr_, lanes, [&](uint32_t lane) { return next(lane).address; });
            drive(dat_w_, lanes, [&](uint32_t lane) { return next(lane).writes ? next(lane).data : 0; });
        }
        netlist_.settle();
        for (uint32_t lane = 0; lane < cycles_.size(); lane++) {
            cycles_[lane] += lane_of(lanes, lane);
        }
        if (Word busy = lanes & netlist_[busy_[0]]; counts_ != nullptr && any(busy)) {
            write_row(busy);
        }
    }

    void write_row(const Word &busy) {
        row_.assign(1, netlist_.get(probe_, 0));
        for (const Counter &counter : netlist_.toggles) {
            auto counts = counter.counts();
            for (uint32_t lane = 0; lane < scripts_.size(); lane++) {
                row_.push_back(lane_of(busy, lane) ? counts[lane] : RESTING);
            }
        }
        fwrite(row_.data(), sizeof(uint32_t), row_.size(), counts_);
    }
};

} // namespace

int main(int argc, char **argv) {
    if (argc != 4) {
        fail("usage: replay NETLIST SCRIPTS COUNTS");
    }
    std::vector<Script> scripts = read_scripts(Reader(open(argv[2], "rb")));
    if (scripts.size() > LANES) {
        fail("there are more scripts than lanes");
    }
    Bench bench(Reader(open(argv[1], "rb")), std::move(scripts));
    FILE *counts = open(argv[3], "wb");
    bench.start(counts);
    bench.play();
    if (ferror(counts) || fclose(counts) != 0) {
        fail("the counts could not be written; free some space in the temporary folder");
    }
    return 0;
}
