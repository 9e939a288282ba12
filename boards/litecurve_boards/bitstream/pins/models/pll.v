// What every PLL here does. It measures its input, checks the frequencies against the chip's limits, and tells the
// testbench how fast to toggle `board.pll_clock`. That clock stands still in reset, and is far too slow until the lock.
module pll #(
    parameter integer INPUT_DIVIDER = 1, VCO_MULTIPLIER = 1, OUTPUT_DIVIDER = 1,
    parameter integer FEEDBACK_DIVIDER = OUTPUT_DIVIDER,  // that of the output which is fed back, if it is another
    parameter real DETECTOR_LEAST_MHZ = 0, VCO_LEAST_MHZ = 0, VCO_MOST_MHZ = 0,
    parameter real OUTPUT_LEAST_MHZ = 0, OUTPUT_MOST_MHZ = 0
) (
    input reference, reset,
    output clock,
    output reg locked = 0
);
    localparam MEASURED_CYCLES = 1024, UNLOCKED_SLOWDOWN = 16;

    integer cycles = 0, lock_microseconds;
    reg [63:0] started;
    real detector_mhz, vco_mhz;

    task check_output(input real mhz);
        if (mhz < OUTPUT_LEAST_MHZ || mhz > OUTPUT_MOST_MHZ)
            $fatal(1, "the PLL is out of range: an output at %f MHz", mhz);
    endtask

    initial if (!$value$plusargs("lock_microseconds=%d", lock_microseconds)) $fatal(1, "no lock time was given");
    assign clock = board.pll_clock;

    always @(posedge reference) begin
        if (reset) begin
            cycles <= 0;
            locked <= 0;
            board.pll_hz <= 0;
        end else if (!locked) begin
            cycles <= cycles + 1;
            if (cycles == 0) begin
                started <= board.picoseconds;
            end else if (cycles == MEASURED_CYCLES) begin
                // To the nearest kilohertz, so that a frequency on a limit is not taken to be beyond it.
                detector_mhz = $floor(1e9 * cycles / (board.picoseconds - started) + 0.5) / 1e3 / INPUT_DIVIDER;
                vco_mhz = detector_mhz * VCO_MULTIPLIER;
                if (detector_mhz < DETECTOR_LEAST_MHZ || vco_mhz < VCO_LEAST_MHZ || vco_mhz > VCO_MOST_MHZ)
                    $fatal(1, "the PLL is out of range: detector at %f MHz, VCO at %f MHz", detector_mhz, vco_mhz);
                check_output(vco_mhz / OUTPUT_DIVIDER);
                check_output(vco_mhz / FEEDBACK_DIVIDER);
                board.pll_hz <= 1e6 * vco_mhz / OUTPUT_DIVIDER / UNLOCKED_SLOWDOWN;
            end else if (cycles > MEASURED_CYCLES && board.picoseconds - started >= 1e6 * lock_microseconds) begin
                board.pll_hz <= 1e6 * vco_mhz / OUTPUT_DIVIDER;
                locked <= 1;
            end
        end
    end

    always @(posedge clock) if (!locked && board.soc_runs) $fatal(1, "the SoC runs before its PLL has locked");
endmodule
