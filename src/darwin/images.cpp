// dyld's list of images, and the sections in them. Mach-O's section `sect` of segment `SEG` is ELF's "SEG,sect".
#include "support/own_file.hpp"

#include <mach-o/dyld.h>
#include <mach-o/getsect.h>

#include <link.h>

#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <span>
#include <vector>

namespace {

struct Image {
  const void* header;
  uintptr_t base;   // what the loader added to the addresses in the file
  const char* name; // empty for the program
};

template <class Visit> void forEachImage(Visit visit) {
  const auto callback = [](dl_phdr_info* image, size_t /*size*/, void* visitor) {
    for (const Elf64_Phdr& segment : std::span(image->dlpi_phdr, image->dlpi_phnum))
      if (segment.p_type == PT_LOAD && segment.p_offset == 0) {
        const auto* header = reinterpret_cast<const void*>(image->dlpi_addr + segment.p_vaddr);
        (*static_cast<Visit*>(visitor))(Image{header, image->dlpi_addr, image->dlpi_name});
        break;
      }
    return 0;
  };
  dl_iterate_phdr(callback, &visit);
}

Image imageAt(uint32_t index) {
  Image found{};
  uint32_t next = 0;
  forEachImage([&](const Image& image) { found = next++ == index ? image : found; });
  return found;
}

template <class Element> std::vector<Element> readArray(std::ifstream& file, size_t offset, size_t count) {
  std::vector<Element> elements(count);
  file.seekg(std::streamoff(offset)).read(reinterpret_cast<char*>(elements.data()), count * sizeof(Element));
  return elements;
}

// The loader does not map the table of sections, so it is read from the file. Throws if that or the section is missing.
section_64 readSection(const Image& image, const char* segment, const char* section) {
  const auto& header = *static_cast<const Elf64_Ehdr*>(image.header);
  std::ifstream file(*image.name ? image.name : metalloid::ownFileLink, std::ios::binary);
  file.exceptions(std::ios::failbit);
  const auto sections = readArray<Elf64_Shdr>(file, header.e_shoff, header.e_shnum);
  const Elf64_Shdr& table = sections.at(header.e_shstrndx);
  const auto names = readArray<char>(file, table.sh_offset, table.sh_size);
  const std::string wanted = std::string(segment) + ',' + section;
  for (const Elf64_Shdr& each : sections) {
    // An attribute's name may go on with Mach-O's type of section.
    if (!(&names.at(each.sh_name) + std::string(",")).starts_with(wanted + ',')) continue;
    section_64 found{.addr = image.base + each.sh_addr, .size = each.sh_size, .offset = uint32_t(each.sh_offset)};
    std::string_view(segment).copy(found.segname, sizeof found.segname);
    std::string_view(section).copy(found.sectname, sizeof found.sectname);
    return found;
  }
  throw std::out_of_range(wanted);
}

const char* programPath() try {
  static const std::string path = metalloid::ownFile();
  return path.empty() ? metalloid::ownFileLink : path.c_str();
} catch (const std::exception&) {
  return metalloid::ownFileLink;
}

const mach_header_64* programHeader() { return static_cast<const mach_header_64*>(imageAt(0).header); }

} // namespace

const section_64* getsectbynamefromheader_64(const mach_header_64* header, const char* segment,
                                             const char* section) try {
  Image owner{};
  forEachImage([&](const Image& image) { owner = image.header == header ? image : owner; });
  if (!owner.header || !segment || !section) return nullptr;
  const section_64 found = readSection(owner, segment, section);

  static std::mutex mutex;
  static std::map<std::pair<uint64_t, uint64_t>, section_64> handedOut;
  const std::scoped_lock lock(mutex);
  return &handedOut.try_emplace({found.addr, found.size}, found).first->second;
} catch (const std::exception&) {
  return nullptr;
}

const section_64* getsectbyname(const char* segment, const char* section) {
  return getsectbynamefromheader_64(programHeader(), segment, section);
}

uint8_t* getsectiondata(const mach_header_64* header, const char* segment, const char* section, unsigned long* size) {
  const section_64* found = getsectbynamefromheader_64(header, segment, section);
  if (size) *size = found ? found->size : 0;
  return found ? reinterpret_cast<uint8_t*>(found->addr) : nullptr;
}

char* getsectdata(const char* segment, const char* section, unsigned long* size) {
  return reinterpret_cast<char*>(getsectiondata(programHeader(), segment, section, size));
}

int _NSGetExecutablePath(char* path, uint32_t* size) {
  const size_t needed = std::strlen(programPath()) + 1;
  if (*size < needed) {
    *size = needed;
    return -1;
  }
  std::memcpy(path, programPath(), needed);
  return 0;
}

uint32_t _dyld_image_count() {
  uint32_t count = 0;
  forEachImage([&](const Image& /*image*/) { ++count; });
  return count;
}

const mach_header* _dyld_get_image_header(uint32_t index) {
  return static_cast<const mach_header*>(imageAt(index).header);
}

const char* _dyld_get_image_name(uint32_t index) { return index == 0 ? programPath() : imageAt(index).name; }

// The address of a section is already the one in memory.
intptr_t _dyld_get_image_vmaddr_slide(uint32_t /*index*/) { return 0; }
