// The ECP5's block RAM: 2048 bytes of nine bits. Port A reads and writes, and port B only reads. With both widths
// at 36, A writes and B reads through the data pins of both. Any other use stops the simulation.
//
// An address counts bits, eight to a byte. At widths of 18 and 36, its lowest bits enable the bytes of a write.
// What B reads from a word that A is writing is undefined, and so is random here. Narrow words that only share a
// byte have different addresses, and do not collide.
module DP16KD #(
    parameter integer DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
    parameter REGMODE_A = "NOREG", REGMODE_B = "NOREG", WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL",
    parameter CSDECODE_A = "0b000", CSDECODE_B = "0b000", CLKAMUX = "CLKA", CLKBMUX = "CLKB",
    parameter RESETMODE = "SYNC", ASYNC_RESET_RELEASE = "SYNC", GSR = "ENABLED",
    parameter [319:0] INITVAL_00 = 0, INITVAL_01 = 0, INITVAL_02 = 0, INITVAL_03 = 0, INITVAL_04 = 0,
        INITVAL_05 = 0, INITVAL_06 = 0, INITVAL_07 = 0, INITVAL_08 = 0, INITVAL_09 = 0, INITVAL_0A = 0,
        INITVAL_0B = 0, INITVAL_0C = 0, INITVAL_0D = 0, INITVAL_0E = 0, INITVAL_0F = 0, INITVAL_10 = 0,
        INITVAL_11 = 0, INITVAL_12 = 0, INITVAL_13 = 0, INITVAL_14 = 0, INITVAL_15 = 0, INITVAL_16 = 0,
        INITVAL_17 = 0, INITVAL_18 = 0, INITVAL_19 = 0, INITVAL_1A = 0, INITVAL_1B = 0, INITVAL_1C = 0,
        INITVAL_1D = 0, INITVAL_1E = 0, INITVAL_1F = 0, INITVAL_20 = 0, INITVAL_21 = 0, INITVAL_22 = 0,
        INITVAL_23 = 0, INITVAL_24 = 0, INITVAL_25 = 0, INITVAL_26 = 0, INITVAL_27 = 0, INITVAL_28 = 0,
        INITVAL_29 = 0, INITVAL_2A = 0, INITVAL_2B = 0, INITVAL_2C = 0, INITVAL_2D = 0, INITVAL_2E = 0,
        INITVAL_2F = 0, INITVAL_30 = 0, INITVAL_31 = 0, INITVAL_32 = 0, INITVAL_33 = 0, INITVAL_34 = 0,
        INITVAL_35 = 0, INITVAL_36 = 0, INITVAL_37 = 0, INITVAL_38 = 0, INITVAL_39 = 0, INITVAL_3A = 0,
        INITVAL_3B = 0, INITVAL_3C = 0, INITVAL_3D = 0, INITVAL_3E = 0, INITVAL_3F = 0
) (
    input CLKA, CEA, OCEA, WEA, RSTA, CSA2, CSA1, CSA0,
    input CLKB, CEB, OCEB, WEB, RSTB, CSB2, CSB1, CSB0,
    input ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1, ADA0,
    input ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1, ADB0,
    input DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6, DIA5, DIA4, DIA3, DIA2,
        DIA1, DIA0,
    input DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6, DIB5, DIB4, DIB3, DIB2,
        DIB1, DIB0,
    output DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5, DOA4, DOA3, DOA2,
        DOA1, DOA0,
    output DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5, DOB4, DOB3, DOB2,
        DOB1, DOB0
);
    localparam [64*320-1:0] CONTENTS = {INITVAL_3F, INITVAL_3E, INITVAL_3D, INITVAL_3C, INITVAL_3B, INITVAL_3A,
        INITVAL_39, INITVAL_38, INITVAL_37, INITVAL_36, INITVAL_35, INITVAL_34, INITVAL_33, INITVAL_32, INITVAL_31,
        INITVAL_30, INITVAL_2F, INITVAL_2E, INITVAL_2D, INITVAL_2C, INITVAL_2B, INITVAL_2A, INITVAL_29, INITVAL_28,
        INITVAL_27, INITVAL_26, INITVAL_25, INITVAL_24, INITVAL_23, INITVAL_22, INITVAL_21, INITVAL_20, INITVAL_1F,
        INITVAL_1E, INITVAL_1D, INITVAL_1C, INITVAL_1B, INITVAL_1A, INITVAL_19, INITVAL_18, INITVAL_17, INITVAL_16,
        INITVAL_15, INITVAL_14, INITVAL_13, INITVAL_12, INITVAL_11, INITVAL_10, INITVAL_0F, INITVAL_0E, INITVAL_0D,
        INITVAL_0C, INITVAL_0B, INITVAL_0A, INITVAL_09, INITVAL_08, INITVAL_07, INITVAL_06, INITVAL_05, INITVAL_04,
        INITVAL_03, INITVAL_02, INITVAL_01, INITVAL_00};
    localparam IS_WIDE = DATA_WIDTH_A == 36;
    localparam BYTES_A = (DATA_WIDTH_A + 8) / 9, BYTES_B = (DATA_WIDTH_B + 8) / 9;

    wire [13:0] address_a = {ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1,
        ADA0};
    wire [13:0] address_b = {ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1,
        ADB0};
    wire [35:0] data = {DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6, DIB5, DIB4,
        DIB3, DIB2, DIB1, DIB0, DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6,
        DIA5, DIA4, DIA3, DIA2, DIA1, DIA0};
    reg [35:0] read_a = 0, read_b = 0, held_a = 0, held_b = 0;
    wire [35:0] out_a = REGMODE_A == "OUTREG" ? held_a : read_a, out_b = REGMODE_B == "OUTREG" ? held_b : read_b;
    always @(posedge CLKA) if (OCEA) held_a <= read_a;
    always @(posedge CLKB) if (OCEB) held_b <= read_b;
    assign {DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5, DOA4, DOA3, DOA2,
        DOA1, DOA0} = IS_WIDE ? out_b[17:0] : out_a[17:0];
    assign {DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5, DOB4, DOB3, DOB2,
        DOB1, DOB0} = IS_WIDE ? out_b[35:18] : out_b[17:0];

    reg [8:0] memory [0:2047];
    reg [64*320-1:0] contents = CONTENTS;
    integer i;

    function automatic is_narrow(input integer width);
        is_narrow = width == 1 || width == 2 || width == 4 || width == 9 || width == 18;
    endfunction

    initial begin
        if (!(is_narrow(DATA_WIDTH_A) && is_narrow(DATA_WIDTH_B) || IS_WIDE && DATA_WIDTH_B == 36))
            $fatal(1, "%m: these widths are not modelled");
        if (REGMODE_A != REGMODE_B) $fatal(1, "%m: output registers on one port alone are not modelled");
        if (CSDECODE_A != "0b000" || CSDECODE_B != "0b000") $fatal(1, "%m: chip select codes are not modelled");
        if (CLKAMUX != "CLKA" || CLKBMUX != "CLKB") $fatal(1, "%m: inverted clocks are not modelled");
        if (WRITEMODE_A != "NORMAL" && WRITEMODE_A != "WRITETHROUGH" && WRITEMODE_A != "READBEFOREWRITE")
            $fatal(1, "%m: this write mode is not modelled");
        if (DATA_WIDTH_A < 9 && WRITEMODE_A == "READBEFOREWRITE" || DATA_WIDTH_B < 9 && WRITEMODE_B == "READBEFOREWRITE")
            $fatal(1, "%m: the data sheet allows read-before-write only from nine bits up");
        // Each 20 bits hold two bytes.
        for (i = 0; i < 2048; i = i + 1) memory[i] = contents[i / 2 * 20 + i % 2 * 9 +: 9];
    end

    wire [10:0] first_a = address_a[13:3] & ~(BYTES_A - 1), first_b = address_b[13:3] & ~(BYTES_B - 1);
    wire [2:0] shift_a = DATA_WIDTH_A < 9 ? address_a[2:0] & ~(DATA_WIDTH_A - 1) : 0;
    wire [2:0] shift_b = DATA_WIDTH_B < 9 ? address_b[2:0] & ~(DATA_WIDTH_B - 1) : 0;
    wire [8:0] mask_a = DATA_WIDTH_A < 9 ? (1 << DATA_WIDTH_A) - 1 : 9'h1ff;
    wire [8:0] mask_b = DATA_WIDTH_B < 9 ? (1 << DATA_WIDTH_B) - 1 : 9'h1ff;
    wire [3:0] written = CEA && WEA ? (BYTES_A == 1 ? 1 : address_a[3:0] & (1 << BYTES_A) - 1) : 0;

    for (genvar lane = 0; lane < BYTES_A; lane = lane + 1) begin : port_a
        wire [8:0] given = data[9*lane +: 9] & mask_a;
        always @(posedge CLKA) if (CEA) begin
            if (written[lane])
                memory[first_a + lane] <= memory[first_a + lane] & ~(mask_a << shift_a) | given << shift_a;
            if (written[lane] && WRITEMODE_A == "WRITETHROUGH")
                read_a[9*lane +: 9] <= given;
            else if (!WEA || WRITEMODE_A != "NORMAL")
                read_a[9*lane +: 9] <= memory[first_a + lane] >> shift_a & mask_a;
        end
    end

    for (genvar lane = 0; lane < BYTES_B; lane = lane + 1) begin : port_b
        wire [10:0] place = first_b + lane;
        wire overlaps = (mask_a << shift_a & mask_b << shift_b) != 0;
        wire collides = (place & ~(BYTES_A - 1)) == first_a && written[place & BYTES_A - 1] && overlaps;
        always @(posedge CLKB) if (CEB) begin
            if (collides) read_b[9*lane +: 9] <= $urandom & mask_b;
            else read_b[9*lane +: 9] <= memory[place] >> shift_b & mask_b;
        end
    end

    always @(posedge CLKA) if (RSTA || CSA2 || CSA1 || CSA0) $fatal(1, "%m: reset and deselection are not modelled");
    always @(posedge CLKB) if (RSTB || CSB2 || CSB1 || CSB0) $fatal(1, "%m: reset and deselection are not modelled");
    always @(posedge CLKB) if (CEB && WEB) $fatal(1, "%m: writes on port B are not modelled");
endmodule
