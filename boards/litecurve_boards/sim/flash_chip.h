// A serial NOR flash, byte by byte: the commands that the W25Q, GD25Q, IS25LP and XT25F have in common.
#pragma once

#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

class FlashChip {
  public:
    static constexpr uint8_t UNDRIVEN = 0xFF;

    // Times are in the unit of `now`.
    double wake_time = 0, program_time = 0, erase_time = 0;
    uint16_t maker_and_kind = 0xEF40;
    uint8_t status = 0;
    bool is_strict = false; // it throws at what a real chip would ignore, or suffer from
    bool is_fitted = true;
    long writes_until_cut = -1; // the power then fails halfway through a write, which ends the program

    // Every change goes to the file at once. Without one, the chip is blank.
    explicit FlashChip(int descriptor) {
        struct stat file = {};
        size_ = descriptor >= 0 && fstat(descriptor, &file) == 0 ? file.st_size : BLANK_BYTES;
        int sharing = descriptor >= 0 ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS;
        bytes_ = static_cast<uint8_t *>(mmap(nullptr, size_, PROT_READ | PROT_WRITE, sharing, descriptor, 0));
        if (bytes_ == MAP_FAILED) {
            throw std::runtime_error("cannot map the flash's file");
        }
        if (descriptor < 0) {
            std::fill_n(bytes_, size_, ERASED);
        }
    }

    // It starts asleep, as a programmer may leave it.
    void select(double now) {
        heard_.clear();
        is_awake_ = now >= awake_at_;
    }

    // Takes a byte, and returns the one that it sends during the next.
    uint8_t hear(double now, uint8_t byte) {
        heard_.push_back(byte);
        bool is_busy = now < ready_at_;
        if (!is_awake_ || (is_busy && heard_[0] != READ_STATUS)) {
            return UNDRIVEN;
        }
        size_t count = heard_.size();
        switch (heard_[0]) {
        case READ_STATUS:
            return status | (is_busy ? BUSY | WRITABLE : is_writable_ * WRITABLE);
        case READ_ID:
            return count == 1 ? maker_and_kind >> 8 : count == 2 ? maker_and_kind : __builtin_ctzl(size_);
        case READ:
            return count < HEADER_BYTES ? UNDRIVEN : bytes_[(address() + count - HEADER_BYTES) % size_];
        default:
            return UNDRIVEN;
        }
    }

    void deselect(double now, bool after_whole_bytes) {
        if (heard_.empty() || !is_fitted || heard_[0] == READ_STATUS) {
            return;
        }
        if (heard_[0] == WAKE) {
            awake_at_ = std::min(awake_at_, now + wake_time);
        } else if (is_awake_ && now < ready_at_) {
            complain("a command while it is busy");
        } else if (is_awake_ && after_whole_bytes) {
            obey(now);
        }
    }

  private:
    enum : uint8_t {
        WRITE_STATUS = 0x01,
        PROGRAM = 0x02,
        READ = 0x03,
        READ_STATUS = 0x05,
        ENABLE_WRITE = 0x06,
        ERASE_SECTOR = 0x20,
        ENABLE_VOLATILE_STATUS = 0x50,
        READ_ID = 0x9F,
        WAKE = 0xAB,
    };
    static constexpr uint8_t BUSY = 0x01, WRITABLE = 0x02, FROM_BOTTOM = 0x20, ERASED = 0xFF;
    static constexpr size_t HEADER_BYTES = 4, PAGE_BYTES = 256, SECTOR_BYTES = 4096, BLANK_BYTES = 4 << 20;
    static constexpr double NEVER = 1e300;

    void obey(double now) {
        uint8_t command = heard_[0];
        if (command == ENABLE_WRITE) {
            is_writable_ = true;
        } else if (command == WRITE_STATUS && last_command_ == ENABLE_VOLATILE_STATUS && heard_.size() == 2) {
            status = heard_[1] & ~(BUSY | WRITABLE);
        } else if (command == PROGRAM && heard_.size() > HEADER_BYTES) {
            write(now + program_time, address(), heard_.size() - HEADER_BYTES);
        } else if (command == ERASE_SECTOR && heard_.size() == HEADER_BYTES) {
            write(now + erase_time, address() / SECTOR_BYTES * SECTOR_BYTES, SECTOR_BYTES);
        } else if (command != READ && command != READ_ID && command != ENABLE_VOLATILE_STATUS) {
            complain("the command " + std::to_string(command)); // a lasting change of its status, too
        }
        last_command_ = command;
    }

    void write(double end, size_t start, size_t count) {
        bool erases = heard_[0] == ERASE_SECTOR;
        if (!is_writable_ || (!erases && start % PAGE_BYTES + count > PAGE_BYTES)) {
            complain("a write that was not enabled, or that leaves its page");
        } else if (!is_protected(start)) {
            bool is_cut = writes_until_cut >= 0 && writes_until_cut-- == 0;
            for (size_t i = 0; i < count; i++) {
                uint8_t &byte = bytes_[start + i], spared = is_cut ? rand() : 0;
                byte = erases ? byte | ~spared : byte & (heard_[HEADER_BYTES + i] | spared);
            }
            if (is_cut) {
                exit(0);
            }
            ready_at_ = end;
        }
        is_writable_ = false;
    }

    // From a 64th of the chip to all of it.
    bool is_protected(size_t address) const {
        unsigned level = status >> 2 & 7;
        size_t count = level == 0 ? 0 : size_ >> (7 - level);
        return status & FROM_BOTTOM ? address < count : address >= size_ - count;
    }

    size_t address() const { return (heard_[1] << 16 | heard_[2] << 8 | heard_[3]) % size_; }

    void complain(const std::string &what) const {
        if (is_strict) {
            throw std::runtime_error("the flash got " + what);
        }
    }

    uint8_t *bytes_, last_command_ = 0;
    size_t size_;
    std::vector<uint8_t> heard_;
    double awake_at_ = NEVER, ready_at_ = 0;
    bool is_awake_ = false, is_writable_ = false;
};
