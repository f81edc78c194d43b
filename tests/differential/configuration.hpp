// The sets of options under which a kernel is compiled.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise::differential {

/// Values by option name. There is always a `cpu`. Two are no options of Lanewise's:
/// `emulator=bochs`, and a `route` of `plugin` or `ir`, on which Clang generates the code.
using Configuration = std::map<std::string, std::string>;

/// Whether code for this CPU runs through the emulation of AVX-512.
bool isEmulated(std::string_view cpu);

bool isForAArch64(const Configuration &configuration);
bool isForBochs(const Configuration &configuration);

/// The cost model's choice at each CPU level that the host has or can emulate, and each width with
/// each tail policy. The CPU and the interleave of those vary with the kernel's name, so that the
/// kernels together cover the cross product. Scalar code is among them, optimized and not.
std::vector<Configuration> sampledConfigurations(std::string_view kernel);

/// Configurations that the kernel's name picks, evenly from SSE4, AVX2 and AVX-512. One in five
/// leaves the plan to the cost model.
std::vector<Configuration> randomConfigurations(std::string_view kernel, std::size_t count);

/// The same for AArch64, with and without dot products.
std::vector<Configuration> randomNeonConfigurations(std::string_view kernel, std::size_t count);

/// For one such CPU, the cost model's choice, and each width with some interleave and tail policy.
std::vector<Configuration> sampledNeonConfigurations(std::string_view kernel);

/// For Bochs: the cost model's choice with and without VBMI, one forced plan, and each route.
std::vector<Configuration> sampledBochsConfigurations(std::string_view kernel);

/// Each route, at each level without AVX-512 that the host has.
std::vector<Configuration> routeConfigurations();

/// The cost model's choice and every width, interleave and tail policy, at each CPU level.
std::vector<Configuration> allConfigurations();

} // namespace lanewise::differential
