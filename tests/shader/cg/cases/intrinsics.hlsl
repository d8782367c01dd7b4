void run() {
    const float u = unit, nan = asfloat(0x7FC00000 * one), inf = asfloat(0x7F800000 * one), pi = 3.14159265;
    float3 v = float3(1, 2, 2) * u;

    NEAR(float3(sin(pi / 6 * u), cos(pi / 3 * u), tan(pi / 4 * u)), float3(0.5, 0.5, 1));
    NEAR(float3(asin(u / 2), acos(u / 2), atan(u)) / 10, pi / float3(60, 30, 40));
    NEAR(atan2(u, -u), 0.75 * pi);
    NEAR(atan2(u, 0), pi / 2);
    // With x = ln 2, e^x is 2 and e^-x is a half.
    NEAR(float3(sinh(log(2 * u)), cosh(log(2 * u)), tanh(log(2 * u))), float3(0.75, 1.25, 0.6));
    NEAR(float4(exp(u), exp2(3 * u), log2(8 * u), log10(1000 * u)), float4(2.7182818, 8, 3, 3));
    NEAR(float4(sqrt(9 * u), rsqrt(4 * u), rcp(8 * u), ldexp(3, 2 * u)), float4(3, 0.5, 0.125, 12));
    NEAR(float2(degrees(pi * u), radians(90 * u)), float2(180, pi / 2));
    NEAR(pow(4 * u, float2(0.5, 1.5)), float2(2, 8));
    CHECK(pow(-2 * u, 2) == 4 && pow(-2 * u, 3) == -8 && pow(-v, 5) == float3(-1, -32, -32));

    CHECK(round(float4(0.5, 1.5, 2.5, -0.5) * u) == float4(0, 2, 2, 0));
    CHECK(floor(-1.5 * u) == -2 && ceil(-1.5 * u) == -1 && trunc(-1.5 * u) == -1);
    // These keep or give integers, so the division is whole.
    CHECK(sign(5.5 * u) / 2 == 0 && sign(-v) == -1 && abs(-3 * one) / 2 == 1 && max(3 * one, 2) / 2 == 1);
    CHECK(min(v, 1.5) == float3(1, 1.5, 1.5) && clamp(5 * one, 0, 3) / 2 == 1 && clamp(u, 4, 2) == 2);
    CHECK(min(nan, 2) == 2 && max(2, nan) == 2);
    CHECK(saturate(nan) == 0 && saturate(v - 1.5) == float3(0, 0.5, 0.5));
    CHECK(isnan(nan) && !isnan(inf) && isinf(-inf) && isfinite(float3(u, nan, inf)) == bool3(1, 0, 0));
    CHECK(lerp(10, v, 0.5) == float3(5.5, 6, 6) && lerp(0, 4, v) == 4 * v && mad(v, 2, 1) == float3(3, 5, 5));
    CHECK(step(2, v) == float3(0, 1, 1) && step(v, 1) == float3(1, 0, 0));
    // t is 3/4 with the edges reversed: 9/16 * 3/2.
    CHECK(smoothstep(0, 4, u) == 0.15625 && smoothstep(4, 0, u) == 0.84375);

    CHECK(dot(v, float4(1, 1, 1, 9)) == 5 && dot(v, 1) == 5 && dot(int2(one, 2), int2(3, 4)) / 2 == 5 && dot(u, 3) == 3);
    CHECK(cross(float4(u, 0, 0, 9), float3(0, 1, 0)) == float3(0, 0, 1));
    NEAR(float3(length(v), length(-2 * u), distance(v, -v)), float3(3, 2, 6));
    NEAR(normalize(v), v / 3);
    CHECK(reflect(float2(u, -1), float2(0, 1)) == 1 && faceforward(v, v, v) == -v);
    // Snell's law: sin 0.8 times 0.75 is sin 0.6.
    NEAR(refract(float2(0.8, -0.6) * u, float2(0, 1), 0.75), float2(0.6, -0.8));
    NEAR(lit(0.5 * u, 0.5, 2), float4(1, 0.5, 0.25, 1));
    CHECK(lit(-u, 0.5, 2) == float4(1, 0, 0, 1) && dst(float4(9, 2, 3, 9) * u, float4(9, 4, 9, 5)) == float4(1, 8, 3, 5));
    CHECK(D3DCOLORtoUBYTE4(float4(u, 0.5, 0, 1)) == int4(0, 127, 255, 255));

    float s, c, exponent;
    int whole;
    sincos(pi / 6 * u, s, c);
    NEAR(float2(s, c * c), float2(0.5, 0.75));
    float part = modf(-2.25 * u, whole), mantissa = frexp(12 * u, exponent);
    CHECK(part == -0.25 && whole == -2 && mantissa == 0.75 && exponent == 4);
    CHECK(asuint(modf(-2 * u, whole)) == 0x80000000);

    CHECK(asuint(u) == 0x3F800000 && asint(-2 * u) == -0x40000000 && asfloat(0x40400000u * one) == 3);
    CHECK(asuint(-one) == 0xFFFFFFFF && asfloat(u) == 1);
    CHECK(f32tof16(float2(u, -2)) == uint2(0x3C00, 0xC000) && f16tof32(uint2(0x3800, 0x4200) * one) == float2(0.5, 3));
    CHECK(countbits(uint3(0, 0xF0F1, 0xFFFFFFFF) * one) == uint3(0, 9, 32) && reversebits(6u * one) == 0x60000000);
    CHECK(firstbithigh(int4(0, 1, 40, -9) * one) == int4(-1, 0, 5, 3) && firstbithigh(0x80000000u * one) == 31);
    CHECK(firstbitlow(int3(0, 40, -16) * one) == int3(-1, 3, 4));
}
