// A flash chip's pins, in SPI mode 0.
#pragma once

#include "flash_chip.h"

class FlashPins {
  public:
    FlashChip chip;

    explicit FlashPins(int descriptor) : chip(descriptor) {}

    // Returns the level of its data output, which is pulled up while nothing drives it.
    bool follow(double now, bool selected, bool clock, bool data_in) {
        if (selected || selected_) {
            step(now, selected, clock, data_in);
        }
        clock_ = clock;
        return data_out_ || !chip.is_fitted;
    }

  private:
    void step(double now, bool selected, bool clock, bool data_in) {
        bool rose = clock && !clock_, fell = !clock && clock_;
        if (chip.is_strict && selected && rose && (!selected_ || data_in != data_in_)) {
            throw std::runtime_error("an input of the flash changes as its clock rises");
        }
        if (!selected) {
            chip.deselect(now, bits_ == 0);
            data_out_ = true;
        } else if (!selected_) {
            chip.select(now);
            bits_ = 0;
            sent_ = FlashChip::UNDRIVEN;
        } else if (rose) {
            heard_ = static_cast<uint8_t>(heard_ << 1 | data_in);
            bits_ = (bits_ + 1) % 8;
            sent_ = bits_ == 0 ? chip.hear(now, heard_) : sent_;
        } else if (fell) {
            data_out_ = sent_ >> (7 - bits_) & 1;
        }
        selected_ = selected;
        data_in_ = data_in;
    }

    bool selected_ = false, clock_ = false, data_in_ = false, data_out_ = true;
    unsigned bits_ = 0;
    uint8_t heard_ = 0, sent_ = 0;
};
