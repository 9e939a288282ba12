// The iCE40's PLL, with the feedback taken straight from the VCO.
module SB_PLL40_PAD #(
    parameter FEEDBACK_PATH = "SIMPLE",
    parameter [3:0] DIVR = 0,
    parameter [6:0] DIVF = 0,
    parameter [2:0] DIVQ = 0, FILTER_RANGE = 0
) (
    input PACKAGEPIN, RESETB,
    output PLLOUTGLOBAL, LOCK
);
    initial if (FEEDBACK_PATH != "SIMPLE" || DIVQ < 1 || DIVQ > 6) $fatal(1, "%m: this mode is not modelled");

    pll #(
        .INPUT_DIVIDER(DIVR + 1), .VCO_MULTIPLIER(DIVF + 1), .OUTPUT_DIVIDER(1 << DIVQ),
        .DETECTOR_LEAST_MHZ(10), .VCO_LEAST_MHZ(533), .VCO_MOST_MHZ(1066),
        .OUTPUT_LEAST_MHZ(16), .OUTPUT_MOST_MHZ(275)
    ) pll (.reference(PACKAGEPIN), .reset(!RESETB), .clock(PLLOUTGLOBAL), .locked(LOCK));
endmodule

module SB_PLL40_2_PAD #(parameter FEEDBACK_PATH = "SIMPLE", DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0) (
    input PACKAGEPIN, RESETB,
    output PLLOUTGLOBALA, PLLOUTGLOBALB, LOCK
);
    assign PLLOUTGLOBALA = PACKAGEPIN;
    SB_PLL40_PAD #(FEEDBACK_PATH, DIVR, DIVF, DIVQ, FILTER_RANGE) single (.PLLOUTGLOBAL(PLLOUTGLOBALB), .*);
endmodule
