// Written by tools/fit_coefficients.py. A polynomial starts with its constant term.
#pragma once

#include "jit/math/term.hpp"

namespace lanewise::jit::math {

// NOLINTBEGIN(modernize-use-std-numbers)
/// In two positive parts, so that an infinite factor gives no NaN.
constexpr Numbers lnOf2{{0x1.62e42ep-1, 0x1.efa39ep-25},
                        {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}};

/// The same.
constexpr Numbers log10Of2{{0x1.344134p-2, 0x1.09f7ap-26},
                           {0x1.34413509f79fep-2, 0x1.e623e2566b02ep-55}};

constexpr Numbers log2OfE{{0x1.715476p+0, 0x1.4ae0cp-26},
                          {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56}};

constexpr Numbers log10OfE{{0x1.bcb7b2p-2, -0x1.5b235ep-27},
                           {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57}};

constexpr Numbers halfPi{{0x1.921fb6p+0, -0x1.777a5cp-25, -0x1.ee59dap-50},
                         {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110}};

/// 2 / sqrt(pi)
constexpr Numbers erfSlope{{0x1.20dd76p+0, -0x1.f7ac92p-25},
                           {0x1.20dd750429b6dp+0, 0x1.1ae3a914fed8p-56}};

/// exp(r) = 1 + r + r^2 P(r)
constexpr Numbers expTail{
    {0x1.fffffcp-2, 0x1.55549p-3, 0x1.555874p-5, 0x1.123b0ep-7, 0x1.6a9888p-10},
    {0x1.000000000000ap-1, 0x1.555555555550cp-3, 0x1.555555555081cp-5, 0x1.11111111256f4p-7,
     0x1.6c16c184230b7p-10, 0x1.a01a0130cfa74p-13, 0x1.a0199a2e43239p-16, 0x1.71df1e4f03051p-19,
     0x1.28ad56f33a64bp-22, 0x1.ad83a898740f7p-26}};

/// exp2(r) = 1 + r P(r)
constexpr Numbers exp2Tail{
    {0x1.62e43p-1, 0x1.ebfbdcp-3, 0x1.c6af7ep-5, 0x1.3b2d96p-7, 0x1.5f071p-10, 0x1.41baeep-13},
    {0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59cp-3, 0x1.c6b08d704a0c7p-5, 0x1.3b2ab6fba117ap-7,
     0x1.5d87fe78b7575p-10, 0x1.4309130c2a781p-13, 0x1.ffcbfbe3ea13bp-17, 0x1.62bfcd5674d65p-20,
     0x1.b5263e2c05157p-24, 0x1.e612b84d548ffp-28, 0x1.e7bff638b4762p-32}};

/// expm1(r) = r + r^2 / 2 + r^3 P(r)
constexpr Numbers expm1Tail{
    {0x1.555554p-3, 0x1.5554fap-5, 0x1.1112bcp-7, 0x1.6d38d4p-10, 0x1.9ec1ap-13},
    {0x1.5555555555559p-3, 0x1.5555555555559p-5, 0x1.111111110f748p-7, 0x1.6c16c16c174eep-10,
     0x1.a01a01af80078p-13, 0x1.a01a0197cd1d4p-16, 0x1.71ddf977e7c01p-19, 0x1.27e5099cc372ap-22,
     0x1.af5cb0ef3ef2p-26, 0x1.1f1ca651f851bp-29}};

/// sinh(r) = r + r^3 P(r^2)
constexpr Numbers sinhTail{{0x1.555556p-3, 0x1.110fbep-7, 0x1.a2e25p-13},
                           {0x1.5555555555559p-3, 0x1.111111110f624p-7, 0x1.a01a01b0250adp-13,
                            0x1.71ddf79e1cfeep-19, 0x1.af601c6a4c02ap-26}};

/// cosh(r) = 1 + r^2 P(r^2)
constexpr Numbers coshTail{{0x1p-1, 0x1.5554e6p-5, 0x1.6d4f3p-10},
                           {0x1p-1, 0x1.5555555555558p-5, 0x1.6c16c16c14ffap-10,
                            0x1.a01a01ad80f06p-16, 0x1.27e4cc0972fbcp-22, 0x1.1f8bee105da67p-29}};

/// For float, log1p(f) = f - f^2 / 2 + f^3 P(f). For double, 2 atanh(s) = 2 s + s^3 P(s^2).
constexpr Numbers logTail{{0x1.555554p-2, -0x1.000226p-2, 0x1.99a032p-3, -0x1.5472b2p-3,
                           0x1.22d694p-3, -0x1.0d7cfap-3, 0x1.0571eep-3, -0x1.391eb4p-4},
                          {0x1.5555555555593p-1, 0x1.999999997f9cbp-2, 0x1.249249422f019p-2,
                           0x1.c71c51d246f24p-3, 0x1.74664b24c4c65p-3, 0x1.39a068171185bp-3,
                           0x1.2f13940b2237dp-3}};

/// sin(r) = r + r^3 P(r^2)
constexpr Numbers sinTail{{-0x1.555544p-3, 0x1.1106c6p-7, -0x1.991c98p-13},
                          {-0x1.5555555555547p-3, 0x1.111111110f573p-7, -0x1.a01a019bada8ep-13,
                           0x1.71de351f251ddp-19, -0x1.ae5e1fb39b917p-26, 0x1.5d7e459222p-33}};

/// cos(r) = 1 - r^2 / 2 + r^4 P(r^2)
constexpr Numbers cosTail{{0x1.55554ap-5, -0x1.6c0c14p-10, 0x1.99de6ap-16},
                          {0x1.5555555555549p-5, -0x1.6c16c16c14bcfp-10, 0x1.a01a019c24ecdp-16,
                           -0x1.27e4f7a4ec587p-22, 0x1.1ee9a7a7745b9p-29, -0x1.8f8b7370cf568p-37}};

/// asin(s) = s + s^3 P(s^2)
constexpr Numbers asinTail{
    {0x1.55554cp-3, 0x1.3338acp-4, 0x1.6ca744p-5, 0x1.04d452p-5, 0x1.d4fb3p-7, 0x1.34db1cp-5},
    {0x1.5555555555577p-3, 0x1.333333332e131p-4, 0x1.6db6db7212674p-5, 0x1.f1c71a94f3accp-6,
     0x1.6e8bdee01ee1p-6, 0x1.1c49f05fabfa9p-6, 0x1.ca1f8d289c9b1p-7, 0x1.75858bea39a51p-7,
     0x1.613c80740b751p-7, 0x1.e5f62fe9c91ecp-9, 0x1.639c43b7a9984p-6, -0x1.57fd412aeccacp-6,
     0x1.0b46ad57372d5p-5}};

/// erfc(1 + t) = exp(-(1 + t)^2) P(t)
constexpr Numbers erfcFactor{
    {0x1.b5d878p-2, -0x1.17c4d8p-2, 0x1.3c24ap-3, -0x1.44518ep-4, 0x1.31ea5cp-5, -0x1.06dc96p-6,
     0x1.86870ep-8, -0x1.c1a2e4p-10, 0x1.512662p-12, -0x1.d85fc8p-16},
    {0x1.b5d8780f956b2p-2,  -0x1.17c4e3f17c023p-2,  0x1.3c27283c31248p-3,  -0x1.44837f88a6249p-4,
     0x1.33cad0e3d53a8p-5,  -0x1.10fcf0e10296fp-6,  0x1.c8cb816cf14ddp-8,  -0x1.6af1bac649a74p-9,
     0x1.134e4738bdb5ap-10, -0x1.905c2552ed965p-12, 0x1.17c90e025af3ep-13, -0x1.77c8a26e32bb3p-15,
     0x1.e24d5f7252d04p-17, -0x1.2382054f3775bp-18, 0x1.43a309625e76cp-20, -0x1.3ec612ee20577p-22,
     0x1.0b56aeeda5624p-24, -0x1.6c7aa9a88c90ep-27, 0x1.7e55dcf799ff5p-30, -0x1.1e7a8604109ebp-33,
     0x1.0ee073ab8a0ecp-37, -0x1.e30be6651f469p-43}};

/// (1 + f)^(-1/3) = P(f), to 16 bits
constexpr Numbers inverseCbrt{
    {0x1.00004p+0, -0x1.55425ep-2, 0x1.c5d8ecp-3, -0x1.6813aap-3, 0x1.488bbp-3, -0x1.baa97ap-4},
    {0x1.0000408a0e6d9p+0, -0x1.55425d0b938c6p-2, 0x1.c5d8eb6fd9f6p-3, -0x1.6813a98d391p-3,
     0x1.48887c86f931bp-3, -0x1.ba9fc78504385p-4}};

/// This and the rest are for `oddSeries`.
constexpr Numbers atanhSeries{
    {0x1.555556p-2, -0x1.555556p-27, 0x1.999ap-3, 0x1.245274p-3, 0x1.dfa50ap-4},
    {0x1.5555555555555p-2, 0x1.5555555555555p-56, 0x1.9999999999995p-3, 0x1.2492492493193p-3,
     0x1.c71c71c5570a1p-4, 0x1.745d18460d03bp-4, 0x1.3b135d7b144cep-4, 0x1.11217dd009c08p-4,
     0x1.de13dbfea0fb1p-5, 0x1.ec16c33e03c42p-5}};

constexpr Numbers sinSeries{
    {-0x1.555556p-3, 0x1.555556p-28, 0x1.11110cp-7, -0x1.a0112p-13, 0x1.6d063p-19},
    {-0x1.5555555555555p-3, -0x1.5555555555555p-57, 0x1.111111111110ep-7, -0x1.a01a01a01901cp-13,
     0x1.71de3a5379e45p-19, -0x1.ae6452c4a189fp-26, 0x1.61209c8edbaf9p-33, -0x1.aaa33e67dc926p-41}};

constexpr Numbers atanSeries{
    {-0x1.555556p-2, 0x1.555556p-27, 0x1.9996aep-3, -0x1.244e9ap-3, 0x1.c24a1cp-4, -0x1.5ccfc8p-4,
     0x1.e9afaap-5, -0x1.0d8d2p-5, 0x1.82c786p-7, -0x1.043664p-9},
    {-0x1.5555555555555p-2, -0x1.5555555555555p-56, 0x1.99999999983a4p-3,  -0x1.2492492406d3ap-3,
     0x1.c71c719a768e3p-4,  -0x1.745d134e2df99p-4,  0x1.3b1377ad0a1aep-4,  -0x1.110ed0d485ef8p-4,
     0x1.e1c1269c7968cp-5,  -0x1.ae7561dd0c03fp-5,  0x1.83245e53d9c8ap-5,  -0x1.5a5b38f5a980cp-5,
     0x1.2d933a5425048p-5,  -0x1.ee391557660dcp-6,  0x1.6d451f4db5c05p-6,  -0x1.d0bd7c96375d6p-7,
     0x1.e458a81e69923p-8,  -0x1.86e16bf6ff30ap-9,  0x1.c56de5c343917p-11, -0x1.4dff92ff6df0ap-13,
     0x1.d323f3115d7aep-17}};

/// erf(x) / erfSlope
constexpr Numbers erfSeries{{-0x1.555556p-2, 0x1.555556p-27, 0x1.9998f4p-4, -0x1.85fe26p-6,
                             0x1.2de2f6p-8, -0x1.77dc02p-11, 0x1.2d421cp-14},
                            {-0x1.5555555555555p-2, -0x1.5555555555555p-56, 0x1.999999999996bp-4,
                             -0x1.8618618616b3fp-6, 0x1.2f684bd9b10bdp-8, -0x1.8d3018baf1926p-11,
                             0x1.c01bfe217aedp-14, -0x1.bbd71e2c94f4cp-17, 0x1.8799f9228b984p-20,
                             -0x1.3731fb67019d7p-23, 0x1.bea0bec130224p-27, -0x1.15b6680178953p-30,
                             0x1.d3c37967562dfp-35}};

// NOLINTEND(modernize-use-std-numbers)

/// 2 / pi as an integer with this many bits after the point, from its lowest word.
constexpr int twoOverPiBits = 1216;
constexpr std::array<std::uint64_t, 21> twoOverPi{
    0x56033046fc7b6bab, 0x6bfb5fb11f8d5d08, 0x3d0739f78a5292ea, 0x7527bac7ebe5f17b,
    0x4f463f669e5fea2d, 0x6d367ecf27cb09b7, 0xef2f118b5a0a6d1f, 0x1ff897ffde05980f,
    0x9c845f8bbdf9283b, 0x3991d639835339f4, 0xe99c7026b45f7e41, 0xe88235f52ebb4484,
    0xfe1deb1cb129a73e, 0x06492eea09d1921c, 0xb7246e3a424dd2e0, 0xfe5163abdebbc561,
    0xdb6295993c439041, 0xfc2757d1f534ddc0, 0xa2f9836e4e441529, 0x0000000000000000,
    0x0000000000000000};

} // namespace lanewise::jit::math
