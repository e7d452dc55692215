package example.toolshed;

import example.toolshed.catalog.CatalogCsv;
import example.toolshed.catalog.CatalogService;
import example.toolshed.catalog.ToolApi;
import example.toolshed.catalog.ToolController;
import example.toolshed.loan.LoanService;
import example.toolshed.member.MemberController;
import example.toolshed.member.MemberService;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

/** The controllers with stubbed services. Its heirs share one context. */
@WebMvcTest({ToolController.class, ToolApi.class, MemberController.class})
@Import(CatalogCsv.class)
public abstract class WebSlice {
    @Autowired
    protected MockMvc mvc;

    @MockitoBean
    protected CatalogService catalog;

    @MockitoBean
    protected MemberService members;

    @MockitoBean
    protected LoanService loans;
}
