"""What each board has around its FPGA, by the names of the top level's ports. `~` marks an active-low pin."""

from dataclasses import dataclass

from ...soc.elaboration import TOP

_WRITE_PROTECT_AND_HOLD = ("spiflash_wp", "spiflash_hold")


@dataclass(frozen=True)
class Flash:
    maker_and_kind: int  # the first two bytes of its JEDEC id
    mebibytes: int
    status: int = 0  # as it is sold


_W25Q128, _W25Q64, _XT25F64B = Flash(0xEF40, 16), Flash(0xEF40, 8), Flash(0x0B40, 8)
_PROTECTED_GD25Q16 = Flash(0xC840, 2, status=0x1C)


@dataclass(frozen=True)
class Wiring:
    family: str
    crystal: str
    crystal_mhz: int
    button: str | None
    leds: dict[str, str]  # `status` shows every state, and each of the others one
    flash: Flash
    boots_from_flash: bool = False
    high: tuple[str, ...] = ()  # outputs that must never be low
    flash_enables: tuple[str, ...] = ()  # outputs that must be high while the flash is selected

    def verilog(self, soc_runs: str) -> str:
        """The module that testbench.cpp drives. `soc_runs` is an expression that must be false until the PLL locks."""
        # For each output, when it must be high.
        watched = dict.fromkeys(self.high, "1") | dict.fromkeys(self.flash_enables, "!flash_cs_n")
        ports = {self.crystal: "crystal"} | {
            pin: pin for pin in ("serial_rx", "serial_tx", "trigger", *watched)
        }
        ports |= {pin.lstrip("~"): f"led_{name}" for name, pin in self.leds.items()}
        if self.button:
            ports[self.button.lstrip("~")] = f"{_sign(self.button)}button"
        # An ECP5's clock comes from the model of USRMCLK.
        flash_pins = ("cs_n", "mosi", "miso", *(() if self.family == "ecp5" else ("clk",)))
        ports |= {f"spiflash_{pin}": f"flash_{pin}" for pin in flash_pins}
        checks = (
            f'wire {pin}; always @(posedge crystal) if ({when} && !{pin}) $fatal(1, "{pin} is low");'
            for pin, when in watched.items()
        )
        return f"""
            module board(
                input [63:0] picoseconds,
                input crystal, pll_clock, button, serial_rx, flash_miso,
                output serial_tx, trigger, flash_cs_n, flash_clk, flash_mosi,
                output [7:0] leds,
                output reg [31:0] pll_hz = 0
            );
                wire {", ".join(f"led_{name}" for name in self.leds)};
                wire soc_runs = {soc_runs};
                assign leds = {{{", ".join(f"{_sign(pin)}led_{name}" for name, pin in reversed(self.leds.items()))}}};
                {" ".join(checks)}
                {TOP} fpga({", ".join(f".{port}({net})" for port, net in ports.items())});
            endmodule
        """


def _sign(pin: str) -> str:
    return "~" if pin.startswith("~") else ""


WIRINGS = {
    "icebreaker": Wiring(
        "ice40",
        "clk12",
        12,
        "~user_btn_n",
        {"status": "~user_ledg_n", "failed": "~user_ledr_n"},
        _W25Q128,
        boots_from_flash=True,
        flash_enables=_WRITE_PROTECT_AND_HOLD,
    ),
    "tangnano20k": Wiring(
        "gowin",
        "clk27",
        27,
        "btn0",
        {"passed": "~led_n0", "failed": "~led_n1", "busy": "~led_n2"},
        _XT25F64B,
        flash_enables=_WRITE_PROTECT_AND_HOLD,
    ),
    "ulx3s": Wiring(
        "ecp5",
        "clk25",
        25,
        "rst",
        {"passed": "user_led0", "failed": "user_led1", "busy": "user_led2"},
        _W25Q128,
        high=("wifi_gpio0", "earlier_wifi_gpio0"),
        flash_enables=_WRITE_PROTECT_AND_HOLD,
    ),
    "icepi-zero": Wiring(
        "ecp5",
        "clk50",
        50,
        "~button_n",
        {"passed": "passed_led", "failed": "failed_led", "busy": "busy_led"},
        _W25Q128,
        flash_enables=_WRITE_PROTECT_AND_HOLD,
    ),
    "colorlight-i5": Wiring("ecp5", "clk25", 25, None, {"status": "~user_led_n"}, _PROTECTED_GD25Q16),
    "colorlight-i9": Wiring("ecp5", "clk25", 25, None, {"status": "~user_led_n"}, _W25Q64),
}
