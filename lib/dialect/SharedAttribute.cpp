#include "dialect/SharedAttribute.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/ParsedAttrInfo.h"

using namespace clang;

namespace {

/// Clang's own attribute rejects a variable that has a constructor, and drops
/// every statement that uses it. nvcc only warns.
class SharedAttribute : public ParsedAttrInfo {
public:
  SharedAttribute() {
    static constexpr Spelling Name = {AttributeCommonInfo::AS_GNU,
                                      "warplint_shared"};
    Spellings = Name;
  }

  AttrHandling handleDeclAttribute(Sema &, Decl *D,
                                   const ParsedAttr &) const override {
    ASTContext &Context = D->getASTContext();
    D->addAttr(
        AnnotateAttr::CreateImplicit(Context, "warplint::shared", nullptr, 0));
    // This one lets device code name the variable, and checks nothing else.
    D->addAttr(HIPManagedAttr::CreateImplicit(Context));
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<SharedAttribute>
    Registration("warplint_shared", "nvcc's __shared__");

} // namespace

void warplint::linkSharedAttribute() {}
